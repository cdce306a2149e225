#version 460

layout(location = 0) in vec2 first;
layout(location = 1) in vec2 second;
layout(location = 2) in float list[3];
layout(location = 0) out vec4 color;

void main() { color = vec4(first - second, list[0], list[2]); }
