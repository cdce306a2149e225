// Guards: texel fetches with offsets, and sizes and level counts of every dimension.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform sampler1D line;
layout(set = 0, binding = 7) uniform sampler1DArray lines;
layout(set = 0, binding = 8) uniform isampler2DArray sheets;
layout(set = 0, binding = 9) uniform usampler3D volume;
layout(set = 0, binding = 10) uniform samplerCube cube;
layout(set = 0, binding = 11) uniform samplerCubeArray cubes;
layout(set = 0, binding = 12) uniform sampler2D sheet;

void test() {
    int level = int(id & 1);
    ivec3 at = ivec3(number(0) & 3, number(1) & 1, number(2) & 1);
    put(texelFetchOffset(line, at.x, level, 3) + texelFetch(lines, at.xz, level));
    put(texelFetchOffset(sheet, at.xy + 2, level, ivec2(-2, -1)));
    put(texelFetchOffset(sheets, at, level, ivec2(4, 1)));
    put(texelFetch(volume, at, level));
    level = int(gl_WorkGroupID.x);
    put(ivec3(textureSize(line, level), textureSize(lines, level)));
    put(ivec4(textureSize(sheet, level), textureSize(cube, level)));
    put(textureSize(sheets, level));
    put(textureSize(volume, level));
    put(textureSize(cubes, level));
    put(ivec3(textureQueryLevels(line), textureQueryLevels(sheets), textureQueryLevels(cubes)));
}
