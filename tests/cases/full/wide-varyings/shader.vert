// Guards: doubles and 64-bit integers between stages, one of them spanning two locations.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) flat out dvec3 three;
layout(location = 1, component = 2) flat out double one;
layout(location = 2) flat out u64vec2 numbers[2];

void main() {
    three = dvec3(pick(0).xyz) + 1e-12lf;
    one = double(pick(1).x);
    numbers = u64vec2[2](u64vec2(gl_VertexIndex) << 35, u64vec2(3, -1l - gl_InstanceIndex));
    gl_Position = place();
}
