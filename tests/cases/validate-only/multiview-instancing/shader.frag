#version 460
#extension GL_EXT_multiview : require

layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;

void main() { color = gl_FrontFacing ? shade : vec4(gl_ViewIndex); }
