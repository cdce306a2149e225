// Guards: shuffles by index, mask and distance.
#version 460
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_KHR_shader_subgroup_shuffle_relative : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    uint own = gl_SubgroupInvocationID;
    put(subgroupShuffle(pick(0).xyz, number(1) % gl_SubgroupSize));
    put(uvec2(subgroupShuffleXor(bits(2), 3), subgroupShuffleXor(number(2) > 2000, 1)));
    uint up = subgroupShuffleUp(id, 2), down = subgroupShuffleDown(id, 1);
    if (own >= 2) put(up);
    if (own + 1 < gl_SubgroupSize) put(down);
}
