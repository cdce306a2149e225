// Guards: a comparison's level is never replaced with zero in silence.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform sampler2DShadow sheet;

void test() { put(textureLod(sheet, pick(0).xyz, 2.0)); }
