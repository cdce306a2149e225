// Guards: derivatives and implicit levels in groups of two-by-two quads.
#version 460
#extension GL_NV_compute_shader_derivatives : require
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_GOOGLE_include_directive : require
#include "results.glsl"

layout(local_size_x = 4, local_size_y = 4) in;
layout(derivative_group_quadsNV) in;
layout(set = 0, binding = 2) uniform sampler2D sheet;

void main() {
    slot = 16 * gl_WorkGroupID.x + gl_LocalInvocationIndex;
    vec2 at = vec2(gl_GlobalInvocationID.xy);
    put(vec2(dFdxFine(at.x * at.y), dFdyFine(at.x * at.y)));
    put(texture(sheet, at / 7.0));
    put(subgroupQuadSwapVertical(slot));
}
