// Guards: points of size one; the coordinate tells where in the point the pixel's centre is.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    gl_PointSize = 1.0;
    gl_Position = vec4(pick(0).xy * 1.8 - 0.9, 0.5, 1.0) * (1.0 + pick(0).z);
    shade = pick(1);
}
