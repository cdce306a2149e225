#version 460

layout(location = 1) in Data { vec2 at; float tag; mat2 turn; } data[2];
layout(location = 0) out vec4 color;

void main() { color = vec4(data[1].turn * data[0].at, data[1].tag - 2 * data[0].tag, data[0].turn[1].x); }
