// Guards: quad operations on runs of four invocations, with an index known only at run time.
#version 460
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    put(uvec3(subgroupQuadSwapHorizontal(id), subgroupQuadSwapVertical(id), subgroupQuadSwapDiagonal(id)));
    put(uvec2(subgroupQuadBroadcast(bits(0), gl_WorkGroupID.x), subgroupBroadcast(id, gl_WorkGroupID.x)));
}
