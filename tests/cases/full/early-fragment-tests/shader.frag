// Guards: fragments that fail an early depth test have no side effects.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(early_fragment_tests) in;

void main() {
    cells.w[int(gl_FragCoord.x) + 32 * int(gl_FragCoord.y)] = 1;
    if (gl_FragCoord.x < 5.0) discard;
    color = tint;
}
