// Guards: integer textures, a cube among them, with a nearest filter.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform usampler2D sheet;
layout(set = 0, binding = 7) uniform isamplerCube cube;

void test() {
    put(textureLod(sheet, pick(0).xy * 3.0, 1.0));
    put(textureLod(cube, pick(1).xyz - 0.5, 0.0));
}
