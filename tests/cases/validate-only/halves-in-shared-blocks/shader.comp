// Guards: 16-bit members of an explicit workgroup layout share their words.
#version 460
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

shared Halves { uint16_t h[32]; } halves;
shared Words { uint w[16]; } words;

void test() {
    for (uint i = 0; i < 2; ++i) halves.h[16 * i + lane] = uint16_t(bits(i));
    barrier();
    put(words.w[lane]);
    put(uint(halves.h[number(2) & 31]));
}
