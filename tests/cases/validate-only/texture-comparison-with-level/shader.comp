// Guards: comparison at a level other than zero.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform sampler2DShadow sheet;

void test() { put(vec2(textureLod(sheet, pick(0).xyz, 2.0), textureLod(sheet, pick(1).xyz, 3.0 * pick(2).x))); }
