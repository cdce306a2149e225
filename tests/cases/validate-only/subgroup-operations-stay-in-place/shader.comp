// Guards: equal subgroup operations under different branches may not merge or move.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    uint a = number(0), everyone = subgroupAdd(a), some = 0;
    if (a % 2 == 0) some = subgroupAdd(a);
    else some = subgroupAdd(a) + everyone;
    put(some);
    for (uint i = 0; i < a % 4; ++i) put(subgroupBallot(true).x);
    uint rounds = 0;
    for (bool done = false; !done; ++rounds) done = subgroupBroadcastFirst(a % 3) == a % 3;
    put(uvec2(rounds, subgroupAdd(a)));
}
