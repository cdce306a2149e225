// Guards: scans that DXIL lacks start from the identity and skip inactive invocations.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    uint a = bits(0);
    int s = int(a);
    float f = pick(1).x - 0.5;
    if (number(2) % 4 == 0) return;
    put(uvec4(subgroupInclusiveMin(a), subgroupExclusiveMin(a), subgroupInclusiveMax(a), subgroupExclusiveMax(a)));
    put(ivec4(subgroupInclusiveMin(s), subgroupExclusiveMin(s), subgroupInclusiveMax(s), subgroupExclusiveMax(s)));
    put(vec4(subgroupInclusiveMin(f), subgroupExclusiveMin(f), subgroupInclusiveMax(f), subgroupExclusiveMax(f)));
}
