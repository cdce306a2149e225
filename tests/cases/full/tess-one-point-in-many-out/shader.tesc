#version 460

layout(vertices = 16) out;
layout(location = 0) in vec4 seed[];
layout(location = 0) out vec3 grid[];

void main() {
    vec2 cell = vec2(gl_InvocationID & 3, gl_InvocationID >> 2);
    grid[gl_InvocationID] = vec3(seed[0].xy - 0.93 + 0.29 * cell, seed[0].z * cell.x + gl_PatchVerticesIn);
    gl_TessLevelOuter = float[4](3, 3, 3, 3);
    gl_TessLevelInner = float[2](3, 3);
}
