// Guards: clustered reductions of each size, with all invocations active and with some not.
#version 460
#extension GL_KHR_shader_subgroup_clustered : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void reduce(uint a, float f) {
    put(uvec4(subgroupClusteredAdd(a, 1), subgroupClusteredAdd(a, 2), subgroupClusteredMin(a, 4),
            subgroupClusteredXor(a, 4)));
    put(ivec2(subgroupClusteredMax(int(a), 2), subgroupClusteredAnd(f > 0.2, 2)));
    put(vec2(subgroupClusteredMul(f, 4), subgroupClusteredMax(-f, 2)));
}

void test() {
    reduce(bits(0), pick(1).x);
    if (number(2) % 3 != 0) reduce(bits(3), pick(4).x);
}
