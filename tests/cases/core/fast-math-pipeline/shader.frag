#version 460
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"
layout(location = 0) in vec4 first;
layout(location = 1) in vec4 second;
layout(location = 0) out vec4 color;

void main() { color = first * u.v[3] - second + 0.5; }
