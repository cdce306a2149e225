// Guards: 64-bit values in uniform, storage, shared and private memory.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform Wide { float skip; u64vec3 v[4]; uint64_t last; } wide;
layout(set = 0, binding = 7, std430) buffer Store { uint head; u64vec3 v[64]; dmat2 m[64]; } store;
shared dvec2 passed[16];

void test() {
    uint64_t own[3] = {wide.v[id & 3].z, wide.v[1][id % 3], wide.last};
    own[number(0) % 3] += 0xffffffffu;
    store.v[id] += u64vec3(own[0], own[1], own[2]) & 0x000fffff000ffffful;
    passed[lane] = dvec2(pick(0).xy);
    barrier();
    store.m[id] = dmat2(passed[15 - lane], passed[lane]);
    put(unpackUint2x32(own[number(1) % 3]));
    put(unpackDouble2x32(store.m[id][0][id & 1]));
}
