#version 460

struct Light { vec3 colour; float fade[2]; };
layout(location = 0) in mat3x2 turn;
layout(location = 3) in Light lights[2];
layout(location = 9) flat in ivec2 grid[2][2];
layout(location = 0) out vec4 color;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy) & 1;
    color = vec4(lights[at.x].colour * lights[1].fade[at.y], grid[at.y][at.x][at.y]);
    color.xy += turn[int(gl_FragCoord.x) % 3];
}
