#version 460

layout(location = 0, component = 0) in float left[3];
layout(location = 0, component = 1) in vec2 middle[2];
layout(location = 1, component = 3) in float right[2];
layout(location = 0) out vec4 color;

void main() {
    int x = int(gl_FragCoord.x);
    color = vec4(left[x % 3], middle[x & 1][(x >> 1) & 1], middle[1].x, right[x & 1]);
}
