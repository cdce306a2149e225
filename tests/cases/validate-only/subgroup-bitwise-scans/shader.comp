// Guards: and, or and xor scans of integers and booleans, with inactive invocations.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    uint a = bits(0);
    bool b = a > 0x40000000u;
    if (number(2) % 4 == 0) return;
    put(uvec3(subgroupInclusiveAnd(a), subgroupInclusiveOr(a), subgroupInclusiveXor(a)));
    put(uvec3(subgroupExclusiveAnd(a), subgroupExclusiveOr(a), subgroupExclusiveXor(a)));
    put(uvec3(subgroupInclusiveAnd(b), subgroupExclusiveOr(b), subgroupInclusiveXor(b)));
}
