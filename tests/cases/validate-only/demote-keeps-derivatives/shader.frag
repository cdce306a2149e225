// Guards: a demoted fragment still feeds derivatives, stores nothing and reports itself a helper.
#version 460
#extension GL_EXT_demote_to_helper_invocation : require
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    float before = float(helperInvocationEXT());
    if ((at.x + 2 * at.y) % 5 == 0) demote;
    float after = float(helperInvocationEXT());
    cells.w[at.x + 32 * at.y] = 1;
    color = vec4(dFdxFine(after) - dFdxFine(before), dFdyFine(uv.x * uv.y), after, before);
}
