// Guards: OpTerminateInvocation in a callee ends a loop that would otherwise never end.
#version 460
#extension GL_EXT_terminate_invocation : require
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void check(uint n) {
    if (n == 0) terminateInvocation;
}

void main() {
    uint n = uint(gl_FragCoord.x) % 4;
    for (uint i = 0; i < n || n == 0; ++i) check(n);
    cells.w[uint(gl_FragCoord.x) + 32 * uint(gl_FragCoord.y)] = n;
    color = tint;
}
