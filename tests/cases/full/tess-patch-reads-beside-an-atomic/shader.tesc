// Guards: a control point needs an atomic's result, so its function makes the reads of storage for the patch too, in a
// branch or not.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"

layout(vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 point[];

void main() {
    uint cell = uint(tint[gl_InvocationID].x * 1000.0) * 4u;
    uint ticket = atomicAdd(cells.w[cell], 5u);
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    point[gl_InvocationID] = tint[gl_InvocationID] * float(ticket & 15u);
    gl_TessLevelOuter[gl_InvocationID] = float(1u + (cells.w[cell + 1u] & 3u));
    if (gl_InvocationID == 1) gl_TessLevelInner[0] = float(2u + (atomicAdd(cells.w[cell + 2u], 7u) & 3u));
}
