// Guards: quad operations on runs of four invocations, and a broadcast from a lane known only at run time.
#version 460
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    put(uvec3(subgroupQuadSwapHorizontal(id), subgroupQuadSwapVertical(id), subgroupQuadSwapDiagonal(id)));
    put(uvec2(subgroupQuadBroadcast(bits(0), 2), subgroupBroadcast(id, gl_WorkGroupID.x)));
}
