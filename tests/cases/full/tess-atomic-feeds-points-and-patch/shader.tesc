// Guards: an atomic whose result both functions of the hull shader need runs once for each invocation.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"

layout(vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 point[];

void main() {
    uint ticket = atomicAdd(cells.w[uint(tint[gl_InvocationID].x * 4000.0)], 5u);
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    point[gl_InvocationID] = tint[gl_InvocationID] * float(ticket & 15u);
    gl_TessLevelOuter[gl_InvocationID] = float(1u + (ticket & 3u));
    gl_TessLevelInner[0] = 2.0;
}
