#version 460
#extension GL_GOOGLE_include_directive : require

layout(triangles) in;
#include "evaluation.glsl"

layout(location = 0) patch in vec4 corners[3];
layout(location = 3) patch in vec4 sum;

void main() {
    gl_Position = blend(corners[0], corners[1], corners[2]);
    shade = sum;
}
