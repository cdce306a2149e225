// Guards: bytes in push constants and in an explicit workgroup layout.
#version 460
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(push_constant) uniform Push { uint8_t b[7]; i8vec2 pair; } push;
shared Bytes { uint8_t b[64]; } bytes;
shared Words { uint w[16]; } words;

void test() {
    for (uint i = 0; i < 4; ++i) bytes.b[16 * i + lane] = push.b[(id + i) % 7];
    barrier();
    put(words.w[lane]);
    put(ivec2(push.pair));
}
