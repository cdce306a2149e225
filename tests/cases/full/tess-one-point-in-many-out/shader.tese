#version 460

layout(quads) in;
layout(location = 0) in vec3 grid[];
layout(location = 0) out vec4 shade;

void main() {
    ivec2 cell = ivec2(gl_TessCoord.xy * 3.0 + 0.5);
    vec3 point = grid[cell.x + 4 * cell.y];
    gl_Position = vec4(point.xy, 0.5, 1.0);
    shade = vec4(point, gl_PatchVerticesIn);
}
