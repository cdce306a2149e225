// Guards: a control stage's atomics run once for each invocation, though its code is split.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"

layout(vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 point[];

void main() {
    atomicAdd(cells.w[gl_InvocationID], 1u);
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    point[gl_InvocationID] = tint[gl_InvocationID];
    barrier();
    atomicAdd(cells.w[8], uint(100.0 * point[2 - gl_InvocationID].x));
    gl_TessLevelOuter[gl_InvocationID] = 1.0 + 2.0 * point[0].y;
    gl_TessLevelInner[0] = 1.0;
}
