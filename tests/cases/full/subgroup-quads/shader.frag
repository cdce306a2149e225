// Guards: quad swaps and broadcasts between fragments.
#version 460
#extension GL_KHR_shader_subgroup_quad : require
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    vec2 at = gl_FragCoord.xy;
    float own = at.x + 0.03125 * at.y;
    color = vec4(subgroupQuadSwapHorizontal(own), subgroupQuadSwapVertical(own), subgroupQuadSwapDiagonal(own),
            subgroupQuadBroadcast(at, 2).y + float(subgroupQuadSwapVertical(at.y > 9.0)));
}
