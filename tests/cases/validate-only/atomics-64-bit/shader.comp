// Guards: 64-bit atomics on buffers and shared memory carry between the halves.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, std430) buffer Store { int64_t lowest; uint64_t total; uint64_t own[]; } store;
shared uint64_t highest;

void test() {
    uint64_t x = packUint2x32(uvec2(bits(0), bits(1)));
    highest = 0;
    barrier();
    atomicMax(highest, x);
    atomicMin(store.lowest, int64_t(x));
    atomicAdd(store.total, x);
    put(unpackUint2x32(atomicXor(store.own[id], x)));
    put(unpackUint2x32(atomicExchange(store.own[id], uint64_t(id & 1) << 40)));
    put(unpackUint2x32(atomicCompSwap(store.own[id], 0ul, x)));
    barrier();
    put(unpackUint2x32(highest));
}
