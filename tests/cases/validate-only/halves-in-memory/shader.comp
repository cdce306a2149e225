// Guards: 16-bit values at two-byte offsets of every kind of memory.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, scalar) buffer Store { uint16_t single[65]; i16vec3 triples[64]; f16vec2 pairs[64]; } store;
layout(set = 0, binding = 7, scalar) uniform Constants { uint16_t first; u16vec3 across[8]; } c;
layout(push_constant) uniform Push { layout(offset = 6) int16_t small; u16vec4 wide; } p;
shared f16vec2 passed[16];

void test() {
    store.single[id + 1] += uint16_t(bits(0));
    store.triples[id] = store.triples[id].zxy - i16vec3(c.across[id & 7]);
    passed[lane] = f16vec2(id, lane) * 0.25hf;
    barrier();
    store.pairs[id] = passed[15 - lane];
    int16_t own[3] = {p.small, -2s, int16_t(id)};
    own[number(1) % 3] -= 1s;
    put(ivec3(own[number(2) % 3], p.wide[id & 3], c.across[2][id % 3]));
}
