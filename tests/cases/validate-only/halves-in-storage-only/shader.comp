// Guards: 16-bit storage without 16-bit arithmetic.
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, std430) buffer Store { f16vec4 v[64]; uint16_t n[]; } store;

void test() {
    store.v[id] = f16vec4(vec4(number(0) & 255, -0.5, lane, 1024.0));
    put(vec4(store.v[id]));
    store.n[id] = uint16_t(uint(store.n[id]) + id);
}
