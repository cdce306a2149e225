"""A small application's archive, with each kind of object and each structure that the reader knows."""

import base64
import copy
import functools
import os
import struct
import subprocess
import tempfile
from pathlib import Path
from typing import Any

import foz
from foz import Entry, text_of

SOURCES = {
    "vert": """
        layout(location = 0) in vec4 position;
        layout(location = 1) in vec4 tint_in;
        layout(location = 0) out vec4 tint;
        layout(location = 1) out vec4 unread;
        layout(constant_id = 7) const float scale = 1;
        void main() { gl_Position = position * scale; tint = tint_in; unread = position; }""",
    "frag": """
        layout(location = 0) in vec4 tint;
        layout(set = 0, binding = 1) uniform sampler2D image;
        layout(location = 0) out vec4 first;
        layout(location = 1) out vec4 second;
        void main() { first = tint; second = texture(image, tint.xy); }""",
    "comp": """
        layout(binding = 0) buffer Out { uint group; };
        layout(push_constant) uniform Push { uint add; };
        void main() { group = gl_WorkGroupID.x + add; }""",
    "rmiss": """
        #extension GL_EXT_ray_tracing : require
        layout(location = 0) rayPayloadInEXT float distance;
        void main() { distance = -1; }""",
    "rgen": """
        #extension GL_EXT_ray_tracing : require
        layout(binding = 0) buffer Out { uint ray; };
        void main() { ray = gl_LaunchIDEXT.x; }""",
}
VERTEX, FRAGMENT, KERNEL, SAMPLER, SET, LAYOUT, PASS, PASS2, MISS, RAYGEN = range(0x11, 0x1B)
WHOLE, IN_PASS, IN_PASS2, LINKED, DISPATCH, RAY_LIBRARY, RAYS = range(0xA1, 0xA8)
FIRST_LIBRARY = 0xB0
UNUSED = 0xFFFFFFFF


@functools.cache
def spirv(stage: str) -> bytes:
    with tempfile.TemporaryDirectory() as folder:
        glslang = os.environ.get("GLSLANG", "glslangValidator")
        command = [glslang, "--quiet", "--target-env", "vulkan1.2", "--stdin", "-S", stage, "-o", f"{folder}/a.spv"]
        subprocess.run(command, input="#version 460\n" + SOURCES[stage], text=True, check=True)
        return Path(folder, "a.spv").read_bytes()


def stage_of(bit: int, module: int) -> dict[str, Any]:
    return {"flags": 0, "name": "main", "module": text_of(module), "stage": bit}


def zeros(names: str) -> dict[str, Any]:
    return dict.fromkeys(names.split(), 0)


def graphics(number: int, **changes: Any) -> Entry:
    """Its vertex shader's `scale` is 3, and its second attribute is R8G8B8A8_USCALED, for each instance."""
    scale = {"dataSize": 4, "data": base64.b64encode(struct.pack("<f", 3)).decode()}
    scale["mapEntries"] = [{"constantID": 7, "offset": 0, "size": 4}]
    blend = zeros("blendEnable alphaBlendOp colorBlendOp srcColorBlendFactor dstColorBlendFactor")
    blend |= zeros("srcAlphaBlendFactor dstAlphaBlendFactor") | {"colorWriteMask": 15}
    raster = zeros("flags cullMode frontFace polygonMode rasterizerDiscardEnable depthBiasEnable")
    raster |= zeros("depthBiasClamp depthBiasConstantFactor depthBiasSlopeFactor")
    raster["pNext"] = [{"sType": 1000254001, "provokingVertexMode": 0}, {"sType": 1000102001, "depthClipEnable": 1}]
    multisample = zeros("flags sampleShadingEnable minSampleShading alphaToCoverageEnable alphaToOneEnable")
    fields = {
        "flags": 0,
        "layout": text_of(LAYOUT),
        "renderPass": text_of(0),
        "subpass": 0,
        "stages": [stage_of(1, VERTEX) | {"specializationInfo": scale}, stage_of(16, FRAGMENT)],
        "vertexInputState": {
            "bindings": [{"binding": i, "inputRate": i, "stride": 16} for i in (0, 1)],
            "attributes": [{"location": i, "binding": i, "offset": 0, "format": (109, 39)[i]} for i in (0, 1)],
            "pNext": [{"sType": 1000190001, "vertexBindingDivisors": [{"binding": 1, "divisor": 2}]}],
        },
        "inputAssemblyState": {"topology": 3, "primitiveRestartEnable": 0},
        "tessellationState": {"patchControlPoints": 3, "pNext": [{"sType": 1000117003, "domainOrigin": 1}]},
        "viewportState": {
            "viewports": [{"x": 0.0, "y": 0.0, "width": 8.0, "height": 8.0, "minDepth": 0.0, "maxDepth": 1.0}],
            "pNext": [{"sType": 1000355001, "negativeOneToOne": 1}],
        },
        "rasterizationState": raster,
        "multisampleState": multisample | {"rasterizationSamples": 1},
        "colorBlendState": {
            "attachments": [blend, blend],
            "pNext": [{"sType": 1000381001, "colorWriteEnables": [1, 1]}],
        },
        "dynamicState": {"dynamicState": [1]},
        "pNext": [
            {"sType": 1000044002, "viewMask": 0, "depthAttachmentFormat": 126, "colorAttachmentFormats": [37, 37]},
            {"sType": 1000232001, "colorAttachmentLocations": [0, 1]},
        ],
    }
    return Entry(foz.GRAPHICS, number, "graphicsPipelines", copy.deepcopy(fields | changes))


def library(index: int) -> Entry:
    entry = graphics(FIRST_LIBRARY + index)
    entry.fields["pNext"] += [{"sType": 1000320002, "flags": 1 << index}, {"sType": 1000470005, "flags": 0x800}]
    return entry


def rays(number: int, stage: dict[str, Any], **more: Any) -> Entry:
    group = {
        "type": 0,
        "generalShader": 0,
        "closestHitShader": UNUSED,
        "anyHitShader": UNUSED,
        "intersectionShader": UNUSED,
    }
    fields = {
        "flags": 0,
        "layout": text_of(LAYOUT),
        "stages": [stage],
        "groups": [group],
        "maxPipelineRayRecursionDepth": 1,
    }
    fields["libraryInterface"] = {"maxPipelineRayPayloadSize": 4, "maxPipelineRayHitAttributeSize": 8}
    return Entry(foz.RAYS, number, "raytracingPipelines", fields | more)


def objects() -> list[Entry]:
    sampler = zeros("magFilter minFilter mipmapMode addressModeU addressModeV addressModeW mipLodBias compareEnable")
    sampler |= zeros("compareOp minLod maxLod borderColor unnormalizedCoordinates")
    bindings = [
        {"binding": 0, "descriptorType": 7, "descriptorCount": 1, "stageFlags": 0x120},
        {
            "binding": 1,
            "descriptorType": 1,
            "descriptorCount": 1,
            "stageFlags": 16,
            "immutableSamplers": [text_of(SAMPLER)],
        },
    ]
    flags = [{"sType": 1000161000, "bindingFlags": [0, 0]}]
    layout = {"setLayouts": [text_of(SET)], "pushConstantRanges": [{"stageFlags": 32, "offset": 0, "size": 4}]}
    subpass = {
        "colorAttachments": [{"attachment": 0}, {"attachment": UNUSED}],
        "depthStencilAttachment": {"attachment": 1},
    }
    attachments = {"attachments": [{"format": 37}, {"format": 124}]}
    views = [{"sType": 1000053000, "viewMasks": [3]}]
    kernel = {"codeSize": len(spirv("comp")), "code": base64.b64encode(spirv("comp")).decode()}
    return [
        foz.module_entry(VERTEX, spirv("vert")),
        foz.module_entry(FRAGMENT, spirv("frag")),
        foz.module_entry(MISS, spirv("rmiss")),
        foz.module_entry(RAYGEN, spirv("rgen")),
        Entry(foz.MODULE, KERNEL, "shaderModules", kernel),
        Entry(foz.SAMPLER, SAMPLER, "samplers", sampler),
        Entry(foz.SET_LAYOUT, SET, "setLayouts", {"bindings": bindings, "pNext": flags}),
        Entry(foz.LAYOUT, LAYOUT, "pipelineLayouts", layout),
        Entry(foz.RENDER_PASS, PASS, "renderPasses", attachments | {"subpasses": [subpass], "pNext": views}),
        Entry(foz.RENDER_PASS, PASS2, "renderPasses2", attachments | {"subpasses": [subpass | {"viewMask": 3}]}),
    ]


def pipelines() -> list[Entry]:
    """Seven, and the four graphics libraries that one of them links."""
    libraries = [{"sType": 1000290000, "libraries": [text_of(FIRST_LIBRARY + i) for i in range(4)]}]
    linked = {"flags": 0, "layout": text_of(LAYOUT), "renderPass": text_of(0), "subpass": 0, "pNext": libraries}
    dispatch = {"flags": 0x10, "layout": text_of(LAYOUT), "stage": stage_of(32, KERNEL)}
    return [
        graphics(WHOLE),
        graphics(IN_PASS, renderPass=text_of(PASS), pNext=[]),
        graphics(IN_PASS2, renderPass=text_of(PASS2), pNext=[]),
        Entry(foz.GRAPHICS, LINKED, "graphicsPipelines", linked),
        *(library(i) for i in range(4)),
        rays(RAY_LIBRARY, stage_of(0x800, MISS), flags=0x800),
        rays(RAYS, stage_of(0x100, RAYGEN), libraryInfo={"libraries": [text_of(RAY_LIBRARY)]}),
        Entry(foz.COMPUTE, DISPATCH, "computePipelines", dispatch),
    ]
