// Guards: control points depend on a patch output that one invocation wrote.
#version 460

layout(vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 point[];
layout(location = 1) patch out vec2 chosen;

void main() {
    if (gl_InvocationID == 2) chosen = tint[gl_InvocationID].xy;
    if (gl_InvocationID == 1) gl_TessLevelOuter = float[4](1, 2, 3, 4);
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    barrier();
    point[gl_InvocationID] = vec4(chosen, gl_TessLevelOuter[2] * gl_InvocationID, gl_out[0].gl_Position.w);
    if (gl_InvocationID == 0) gl_TessLevelInner[0] = gl_TessLevelOuter[1] + 1.0;
}
