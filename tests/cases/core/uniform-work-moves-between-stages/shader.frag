#version 460
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"

layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 2) flat in vec2 hard;
layout(location = 3) noperspective in vec2 screen;
layout(location = 4) in vec2 pushed;
layout(location = 0) out vec4 color;

void main() {
    color.x = (a.x + b.x) * u.v[4].y + 0.25;
    color.y = a.y * b.y + a.z * hard.x;
    color.z = a.w + screen.x + sin(hard.y) + pushed.x;
    color.w = max(b.z, 0.5) + b.w / screen.y + pushed.y;
}
