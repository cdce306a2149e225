// Guards: the size that the device reports serves for SubgroupSize and the masks in a graphics stage.
#version 460
#extension GL_KHR_shader_subgroup_ballot : require
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    uvec4 all = gl_SubgroupGeMask | gl_SubgroupLtMask;
    color = tint + vec4(gl_SubgroupSize, all.xy, subgroupBallotBitCount(uvec4(~0u)));
}
