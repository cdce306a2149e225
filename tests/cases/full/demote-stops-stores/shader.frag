// Guards: a demoted fragment still feeds derivatives, but stores and draws nothing.
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    if ((at.x + 2 * at.y) % 5 == 0) demote;
    cells.w[at.x + 32 * at.y] = 1;
    color = vec4(dFdxFine(uv.x * uv.y), dFdyFine(uv.x * uv.y), helperInvocationEXT(), 1.0);
}
