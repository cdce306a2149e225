// Guards: each subgroup of a two-dimensional group has an id of its own.
#version 460
#extension GL_KHR_shader_subgroup_vote : require
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_GOOGLE_include_directive : require
#include "results.glsl"

layout(local_size_x = 6, local_size_y = 4) in;
shared uint seen;

void main() {
    slot = 24 * gl_WorkGroupID.x + gl_LocalInvocationIndex;
    seen = 0;
    barrier();
    if (subgroupElect()) atomicAdd(seen, 1u << gl_SubgroupID);
    barrier();
    put(uvec3(seen, gl_NumSubgroups, subgroupAllEqual(gl_SubgroupID)));
}
