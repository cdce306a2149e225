#version 460

layout(vertices = 3) out;
layout(location = 0) in vec4 dead[];
layout(location = 1) in vec4 live[];
layout(location = 2) in float constant[];
layout(location = 1) out vec4 dead_point[];
layout(location = 2) out vec4 live_point[];
layout(location = 0) patch out vec2 whole;

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    dead_point[gl_InvocationID] = dead[gl_InvocationID];
    live_point[gl_InvocationID] = live[gl_InvocationID];
    whole = vec2(dead[0].x, constant[1]);
    gl_TessLevelOuter[gl_InvocationID] = 2.0;
    gl_TessLevelInner[0] = 2.0;
}
