#version 460

layout(location = 0) in vec4 shade;
layout(location = 1) flat in vec2 constant;
layout(location = 2) flat in int number;
layout(location = 0) out vec4 color;

void main() { color = (gl_FrontFacing ? shade : -shade) + vec4(constant, number, 0.0); }
