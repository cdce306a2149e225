// Guards: comparison at level zero and comparison gathers, also with a separate sampler.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform sampler2DShadow sheet;
layout(set = 0, binding = 7) uniform sampler2DArrayShadow sheets;
layout(set = 0, binding = 8) uniform samplerCubeShadow cube;
layout(set = 0, binding = 9) uniform texture2D unused;
layout(set = 0, binding = 10) uniform samplerShadow comparing;

void test() {
    vec4 at = pick(0);
    put(vec2(textureLod(sheet, at.xyz, 0.0), textureLodOffset(sheet, at.xyz, 0.0, ivec2(2, -3))));
    put(textureProjLod(sheet, vec4(at.xyz, 1.0) * (1.0 + at.w), 0.0));
    put(textureGather(sheet, at.xy, at.z));
    put(textureGatherOffset(sheets, at.xyw * 2.0, at.z, ivec2(1, 4)));
    put(textureGatherOffsets(sheet, at.xy, at.z, ivec2[4](ivec2(1, 2), ivec2(-3, 0), ivec2(5, -6), ivec2(0, 7))));
    put(textureGather(cube, at.xyz - 0.5, at.w));
    put(textureSize(sheet, 1));
}
