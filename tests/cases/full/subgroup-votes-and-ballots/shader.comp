// Guards: votes, ballots and the masks and counts made from them.
#version 460
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    bool odd = number(0) % 3 != 0;
    put(uvec4(subgroupElect(), subgroupAny(odd), subgroupAll(odd || lane > 2), subgroupAllEqual(lane / 8)));
    put(uvec3(subgroupAllEqual(odd), subgroupAllEqual(vec2(1.0, lane / 4)), subgroupAllEqual(u.v[0].xyz)));
    uvec4 ballot = subgroupBallot(odd);
    put(ballot);
    put(uvec3(subgroupBallotBitCount(ballot), subgroupBallotInclusiveBitCount(ballot),
            subgroupBallotExclusiveBitCount(ballot)));
    put(uvec2(subgroupInverseBallot(ballot), subgroupBallotBitExtract(ballot, 2)));
    if (odd) put(uvec2(subgroupBallotFindLSB(ballot), subgroupBallotFindMSB(ballot)));
    put(subgroupBallotBitCount(uvec4(~0u)));
    put(vec4(subgroupBroadcast(pick(1).xy, 3), subgroupBroadcastFirst(pick(2).xy)));
    put(subgroupBroadcastFirst(odd));
}
