// Guards: ids, counts and masks of subgroups; bits past the subgroup's size are zero.
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    put(uvec4(gl_SubgroupSize, gl_SubgroupInvocationID, gl_SubgroupID, gl_NumSubgroups));
    put(gl_SubgroupEqMask);
    put(gl_SubgroupGeMask);
    put(gl_SubgroupGtMask);
    put(gl_SubgroupLeMask);
    put(gl_SubgroupLtMask);
    subgroupBarrier();
    subgroupMemoryBarrier();
}
