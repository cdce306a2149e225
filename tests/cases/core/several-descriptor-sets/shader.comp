// Guards: the same binding number in several sets, and large binding numbers.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 1, binding = 0) uniform One { vec4 v[4]; } one;
layout(set = 3, binding = 0) uniform Three { vec4 v[4]; } three;
layout(set = 2, binding = 1, std430) buffer Two { uint w[]; } two;
layout(set = 1, binding = 40) uniform sampler2D far;

void test() {
    put(one.v[id & 3] - three.v[id & 3] + textureLod(far, pick(0).xy, 0.0));
    two.w[id] += cells.w[id];
}
