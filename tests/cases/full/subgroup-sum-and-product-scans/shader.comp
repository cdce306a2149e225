// Guards: inclusive and exclusive sums and products, with some invocations inactive.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    uint a = bits(0) | 1;
    float f = pick(1).x + 0.5;
    if (number(2) % 4 == 0) return;
    put(uvec4(subgroupInclusiveAdd(a), subgroupExclusiveAdd(a), subgroupInclusiveMul(a), subgroupExclusiveMul(a)));
    put(vec4(subgroupInclusiveAdd(f), subgroupExclusiveAdd(f), subgroupInclusiveMul(f), subgroupExclusiveMul(f)));
}
