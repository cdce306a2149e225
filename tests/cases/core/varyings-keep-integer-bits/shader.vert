// Guards: flat integers that look like NaN or denormal floats share a row with flat floats.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) flat out uint not_a_number;
layout(location = 1) flat out int tiny;
layout(location = 2) flat out float real;

void main() {
    not_a_number = 0x7f800001u + gl_VertexIndex;
    tiny = gl_InstanceIndex + 1;
    real = pick(0).x;
    gl_Position = place();
}
