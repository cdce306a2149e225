#version 460

layout(location = 0, component = 0) in float left[3];
layout(location = 0, component = 1) in vec2 middle[2];
layout(location = 1, component = 3) in float right[2];
layout(location = 0) out vec4 color;

void main() {
    int x = int(gl_FragCoord.x);
    color = vec4(left[0] - left[2], middle[0][x & 1], middle[1].x + left[1], right[0] + 2.0 * right[1]);
}
