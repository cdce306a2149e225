// Guards: workgroup blocks that alias, with 64-bit atomics through one and narrower accesses through the others.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shared_memory_block : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

shared Wide { uint64_t at[12]; } wide;
shared Words { uint at[24]; } words;
shared Bytes { uint8_t at[96]; } bytes;

void test() {
    words.at[lane] = 0xfffffff0u + lane;
    if (lane < 4) wide.at[8 + lane] = uint64_t(lane) << 33;
    barrier();
    atomicAdd(wide.at[0], uint64_t(bits(0)));
    atomicAdd(words.at[2 + (lane & 1)], bits(1));
    atomicMin(words.at[5], bits(2));
    atomicCompSwap(words.at[6 + (lane & 1)], 0xfffffff7u, 5u);
    bytes.at[40 + lane] = uint8_t(id);
    barrier();
    put(unpackUint2x32(wide.at[lane % 12]));
    put(uvec2(words.at[lane], bytes.at[95 - 5 * lane]));
}
