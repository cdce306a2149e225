// Guards: outside fragment and compute shaders, a quad is four lanes in a row.
#version 460
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    uint own = gl_SubgroupInvocationID;
    uvec4 others = uvec4(subgroupQuadSwapHorizontal(own), subgroupQuadSwapVertical(own), subgroupQuadSwapDiagonal(own),
                         subgroupQuadBroadcast(own, 2));
    gl_Position = place();
    shade = own < 4 ? vec4(others) : vec4(0.0);  // The second quad of an instance's six vertices is not full.
}
