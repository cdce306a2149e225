// A strip from left to right, with smooth and flat outputs that differ at every vertex.
#include "vertex.glsl"

#ifndef CAPTURE
#define CAPTURE
#endif

layout(location = 0) out vec4 shade;
layout(location = 1 CAPTURE) flat out vec2 constant;
layout(location = 2) flat out int number;

void main() {
    vec2 pixel = vec2(2.3 + 5.0 * gl_VertexIndex, 2.6 + 15.0 * gl_InstanceIndex + 11.0 * (gl_VertexIndex & 1));
    float depth = 0.2 + 0.01 * gl_VertexIndex * gl_VertexIndex;
    gl_Position = vec4(pixel / 16.0 - 1.0, depth, 1.0) * (1.0 + 0.25 * gl_VertexIndex);
    gl_PointSize = 1.0;
    shade = pick(0);
    constant = pick(1).xy;
    number = gl_VertexIndex;
}
