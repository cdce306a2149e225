// Guards: 16-bit attributes, varyings and targets beside 32-bit ones.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) in f16vec4 source;
layout(location = 0) out f16vec3 narrow;
layout(location = 1) out float wide;
layout(location = 2) flat out u16vec2 ids;

void main() {
    narrow = source.xyz;
    wide = source.w;
    ids = u16vec2(gl_VertexIndex, gl_InstanceIndex);
    gl_Position = place();
}
