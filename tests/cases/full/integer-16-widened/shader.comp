// Guards: 16-bit integers wrap, extend and share words correctly on a device without 16-bit operations.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, std430) buffer Store { u16vec2 pairs[64]; int16_t singles[]; } store;
layout(push_constant) uniform Push { int16_t pushed[8]; };
shared int16_t tile[16];

void test() {
    uint16_t a = uint16_t(bits(0)), b = uint16_t(bits(1) >> 7) | 1us;
    int16_t s = int16_t(a), t = int16_t(b);
    put(uvec4(a + b, a - b, a * b, ~a));
    put(ivec4(s * t, -s, abs(s), s / t));
    put(ivec4(a << (b & 15us), a >> (b & 15us), s >> (b & 15us), a % b));
    put(ivec4(a < b, s < t, max(s, t), clamp(s, -5s, 9s)));
    put(vec3(float(a), float(s), ldexp(1.0, int(s % 4s))));
    put(ivec4(packUint2x16(u16vec2(a, b)), unpackInt2x16(int(bits(2))), pack16(i8vec2(s, t))));
    put(ivec3(subgroupMin(s), subgroupAdd(a), pushed[id & 7]));
    switch (int(s >> 14)) {
        case -1: put(1u); break;
        default: put(2u);
    }
    store.pairs[id] += u16vec2(a, b);
    store.singles[id] -= s;
    tile[lane] = s;
    barrier();
    put(int(tile[15 - lane]));
}
