// Guards: halves that are only stored and converted need no 16-bit operations.
#version 460
#extension GL_EXT_shader_16bit_storage : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, std430) buffer Store { f16vec4 v[64]; float16_t h[]; } store;

void test() {
    store.v[id] = f16vec4(vec4(number(0) & 255, -0.5, lane, 1024.0));
    store.h[id] = store.v[id].z;
    put(vec4(store.v[id]) + float(store.h[id]));
}
