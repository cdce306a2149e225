// From Vulkan's create-infos to a pipeline state, with one call of Dovetail for each pipeline.
#include <bit>
#include <span>

#include "samples/layer/failure.h"
#include "samples/layer/fixed_function.h"
#include "samples/layer/layer.h"
#include "samples/layer/layouts.h"

namespace layer {
namespace {

// dovetail.h lays these structs out as Vulkan and D3D12 do.
template <class To, class From>
const To* same_layout(const From* pointer) {
  static_assert(sizeof(To) == sizeof(From));
  return reinterpret_cast<const To*>(pointer);
}

dovetail_stage_desc describe_stage(const VkPipelineShaderStageCreateInfo& stage) {
  return {.module = stage.module->module.get(),
          .entry_point = stage.pName,
          .specialization = same_layout<dovetail_specialization>(stage.pSpecializationInfo),
          .stage = static_cast<dovetail_stage>(stage.stage)};
}

// The state that changes the shaders' code, or that lets the linker remove some.
dovetail_pipeline_state describe_state(const VkGraphicsPipelineCreateInfo& info,
                                       const D3D12_GRAPHICS_PIPELINE_STATE_DESC& fixed) {
  const VkViewport& viewport = info.pViewportState->pViewports[0];
  dovetail_pipeline_state state{.point_topology = fixed.PrimitiveTopologyType == D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT,
                                .flip_y = viewport.height > 0,
                                .flip_z = viewport.minDepth > viewport.maxDepth,
                                .large_points = DOVETAIL_LARGE_POINTS_CLAMP,
                                .sample_shading = info.pMultisampleState->sampleShadingEnable,
                                .alpha_to_coverage = info.pMultisampleState->alphaToCoverageEnable};

  const VkPipelineVertexInputStateCreateInfo& input = *info.pVertexInputState;
  for (const auto& binding : std::span(input.pVertexBindingDescriptions, input.vertexBindingDescriptionCount)) {
    if (binding.inputRate == VK_VERTEX_INPUT_RATE_INSTANCE) state.instance_rate_bindings |= 1U << binding.binding;
  }
  if (fixed.PrimitiveTopologyType == D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH) {
    const auto* domain = find_in_chain<VkPipelineTessellationDomainOriginStateCreateInfo>(
        info.pTessellationState->pNext, VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO);
    state.patch_size = info.pTessellationState->patchControlPoints;
    state.lower_left_domain_origin =
        domain != nullptr && domain->domainOrigin == VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT;
  }
  for (size_t i = 0; i < std::size(state.masked_components); ++i)
    state.masked_components[i] = fixed.BlendState.RenderTarget[i].RenderTargetWriteMask ^ D3D12_COLOR_WRITE_ENABLE_ALL;
  return state;
}

// A pipeline that lacks only its pipeline state.
VkPipeline_T translate(VkDevice device, VkPipelineCache cache, VkPipelineLayout layout,
                       std::span<const VkPipelineShaderStageCreateInfo> infos, dovetail_pipeline_desc desc) {
  std::vector<dovetail_stage_desc> stages;
  for (const VkPipelineShaderStageCreateInfo& info : infos) stages.push_back(describe_stage(info));
  desc.stages = stages.data();
  desc.stage_count = static_cast<uint32_t>(stages.size());
  desc.layout = layout->layout.get();
  desc.cache = cache != VK_NULL_HANDLE ? cache->cache.get() : nullptr;
  desc.device = device->limits;

  VkPipeline_T pipeline{create_or_throw(desc)};
  if (pipeline.translated->uses_layout_root_signature != 0) {
    layout->root_signature->AddRef();
    pipeline.root_signature.reset(layout->root_signature.get());
  } else {
    pipeline.root_signature = create_root_signature(device, *pipeline.translated->root_signature);
  }
  return pipeline;
}

D3D12_SHADER_BYTECODE bytecode(const dovetail_pipeline& translated, dovetail_stage stage) {
  return std::bit_cast<D3D12_SHADER_BYTECODE>(dovetail_pipeline_bytecode(&translated, stage));
}

template <class Desc>
Com<ID3D12PipelineState> create_state(VkDevice device, const Desc& desc) {
  ID3D12PipelineState* state = nullptr;
  check(device->create_state(desc, &state), "creating the pipeline state");
  return Com<ID3D12PipelineState>(state);
}

VkPipeline_T create_pipeline(VkDevice device, VkPipelineCache cache, const VkGraphicsPipelineCreateInfo& info) {
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = describe_fixed_function(info);
  const VkPipelineVertexInputStateCreateInfo& input = *info.pVertexInputState;
  VkPipeline_T pipeline =
      translate(device, cache, info.layout, {info.pStages, info.stageCount},
                {.vertex_attributes = same_layout<dovetail_vertex_attribute>(input.pVertexAttributeDescriptions),
                 .vertex_attribute_count = input.vertexAttributeDescriptionCount,
                 .state = describe_state(info, desc)});

  const dovetail_pipeline& translated = *pipeline.translated;
  desc.pRootSignature = pipeline.root_signature.get();
  desc.VS = bytecode(translated, DOVETAIL_STAGE_VERTEX);
  desc.HS = bytecode(translated, DOVETAIL_STAGE_TESS_CONTROL);
  desc.DS = bytecode(translated, DOVETAIL_STAGE_TESS_EVAL);
  desc.GS = bytecode(translated, DOVETAIL_STAGE_GEOMETRY);
  desc.PS = bytecode(translated, DOVETAIL_STAGE_FRAGMENT);
  desc.InputLayout = {same_layout<D3D12_INPUT_ELEMENT_DESC>(translated.input_elements), translated.input_element_count};
  pipeline.state = create_state(device, desc);
  pipeline.draw = describe_draw_state(info);
  return pipeline;
}

VkPipeline_T create_pipeline(VkDevice device, VkPipelineCache cache, const VkComputePipelineCreateInfo& info) {
  VkPipeline_T pipeline = translate(device, cache, info.layout, {&info.stage, 1}, {});
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{pipeline.root_signature.get(),
                                               bytecode(*pipeline.translated, DOVETAIL_STAGE_COMPUTE)};
  pipeline.state = create_state(device, desc);
  return pipeline;
}

// One failure does not stop the others.
template <class Info>
VkResult create_pipelines(VkDevice device, VkPipelineCache cache, std::span<const Info> infos, VkPipeline* pipelines) {
  VkResult worst = VK_SUCCESS;
  for (const Info& info : infos) {
    const VkResult result = create_handle(device, pipelines++, [&] {
      refuse_if(info.flags != 0, "pipeline creation flags");
      return create_pipeline(device, cache, info);
    });
    if (result != VK_SUCCESS) worst = result;
  }
  return worst;
}

}  // namespace

VkResult create_shader_module(VkDevice device, const VkShaderModuleCreateInfo* info, Allocator,
                              VkShaderModule* module) {
  return create_handle(device, module, [&] {
    return VkShaderModule_T{create_or_throw(dovetail_module_desc{.spirv = info->pCode, .spirv_size = info->codeSize})};
  });
}

// Vulkan lets a cache start empty. A layer that saves caches gives pInitialData to dovetail_cache_load.
VkResult create_pipeline_cache(VkDevice device, const VkPipelineCacheCreateInfo* /*info*/, Allocator,
                               VkPipelineCache* cache) {
  return create_handle(device, cache, [] { return VkPipelineCache_T{create_or_throw(dovetail_cache_desc{})}; });
}

VkResult create_graphics_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo* infos, Allocator, VkPipeline* pipelines) {
  return create_pipelines(device, cache, std::span(infos, count), pipelines);
}

VkResult create_compute_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                  const VkComputePipelineCreateInfo* infos, Allocator, VkPipeline* pipelines) {
  return create_pipelines(device, cache, std::span(infos, count), pipelines);
}

}  // namespace layer
