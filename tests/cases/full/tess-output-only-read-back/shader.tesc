// Guards: an output that only the control stage reads, and an input that only its patch part does.
#version 460

layout(vertices = 3) out;
layout(location = 0) in vec2 uv[];
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 point[];
layout(location = 1) out vec2 hidden[];
layout(location = 2) patch out float also_hidden;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    point[gl_InvocationID] = vec4(gl_InvocationID, 0.5, gl_PrimitiveID, 1.0);
    hidden[gl_InvocationID] = tint[gl_InvocationID].zw;
    if (gl_InvocationID == 0) also_hidden = uv[1].x + uv[2].y;
    barrier();
    gl_TessLevelOuter[gl_InvocationID] = 1.0 + 4.0 * hidden[2 - gl_InvocationID].y;
    if (gl_InvocationID == 2) gl_TessLevelInner[0] = 1.5 + also_hidden;
}
