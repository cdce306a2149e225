// Guards: gathers of each component, with constant, variable and four offsets, from cubes and integers.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;
layout(set = 0, binding = 6) uniform sampler2DArray sheets;
layout(set = 0, binding = 7) uniform samplerCube cube;
layout(set = 0, binding = 8) uniform usampler2D numbers;

void test() {
    vec3 at = pick(0).xyz;
    put(textureGather(sheet, at.xy) + 2.0 * textureGather(sheet, at.xy, 3));
    put(textureGatherOffset(sheets, at * 2.0, ivec2(-8, 7), 1));
    put(textureGatherOffset(sheet, at.xy, ivec2(number(1) & 7, -int(number(2) & 7)), 2));
    put(textureGatherOffsets(sheet, at.xy, ivec2[4](ivec2(1, 2), ivec2(-3, 0), ivec2(5, -6), ivec2(0, 7)), 1));
    put(textureGather(cube, at - 0.5, 2));
    put(textureGather(numbers, at.xy, 1));
}
