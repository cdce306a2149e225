// Guards: the ballots and votes from before SPIR-V 1.3.
#version 460
#extension GL_ARB_shader_ballot : require
#extension GL_ARB_shader_group_vote : require
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    uint n = number(0);
    put(unpackUint2x32(ballotARB(n % 3 == 0)));
    put(unpackUint2x32(gl_SubGroupLtMaskARB));
    put(uvec2(readFirstInvocationARB(n), readInvocationARB(n, 2)));
    put(uvec3(anyInvocationARB(n < 400), allInvocationsARB(n > 400), allInvocationsEqualARB(n < 3700)));
}
