// Guards: every reduction, of signed, unsigned, float and boolean values.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    uint a = bits(0);
    vec2 f = pick(1).xy + 0.5;
    put(uvec4(subgroupAdd(a), subgroupMul(a | 1), subgroupMin(a), subgroupMax(a)));
    put(uvec3(subgroupAnd(a | bits(1)), subgroupOr(a & bits(1)), subgroupXor(a)));
    put(ivec2(subgroupMin(int(a)), subgroupMax(int(a))));
    put(vec4(subgroupAdd(f), subgroupMul(f)));
    put(vec4(subgroupMin(-f), subgroupMax(f)));
    put(uvec3(subgroupAnd(f.x > 0.6), subgroupOr(f.x > 1.4), subgroupXor(f.x > 1.0)));
}
