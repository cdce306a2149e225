// Guards: a point that covers samples of several pixels has a coordinate of its own in each.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

void main() {
    gl_PointSize = 1.0;
    vec2 pixel = vec2(3.125 + 5.0625 * gl_VertexIndex, 8.8125 + 11.0 * gl_InstanceIndex);
    gl_Position = vec4(pixel / 16.0 - 1.0, 0.5, 1.0) * (1.0 + float(gl_VertexIndex & 1));
}
