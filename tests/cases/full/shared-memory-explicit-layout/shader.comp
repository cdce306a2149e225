// Guards: workgroup blocks with explicit layouts overlay one another.
#version 460
#extension GL_EXT_shared_memory_block : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

shared Words { uint w[64]; } words;
shared Vectors { layout(offset = 16) vec4 v[15]; } vectors;

void test() {
    for (uint i = 0; i < 4; ++i) words.w[4 * lane + i] = floatBitsToUint(pick(0)[i]);
    barrier();
    put(vectors.v[(lane + 5) % 15]);
}
