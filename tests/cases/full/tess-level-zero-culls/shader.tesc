// Guards: a patch with a zero outer level is dropped; levels that the domain lacks do not count.
#version 460

layout(vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 point[];

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    point[gl_InvocationID] = tint[gl_InvocationID];
    if (gl_InvocationID != 0) return;
    for (int i = 0; i < 4; ++i) gl_TessLevelOuter[i] = i == 3 || (i == 1 && gl_PrimitiveID == 1) ? 0.0 : 2.0;
    gl_TessLevelInner = float[2](2.0, 0.0);
}
