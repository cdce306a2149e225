// Guards: neighbours store single bytes of one word; byte vectors load from any offset.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_scalar_block_layout : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, scalar) buffer Bytes { uint8_t single[67]; i8vec3 triples[64]; uint8_t rest[]; } b;
layout(set = 0, binding = 7, scalar) uniform Constants { uint8_t first; i8vec4 across[8]; } c;
shared uint8_t passed[16];

void test() {
    b.single[id + 1] += uint8_t(bits(0));
    b.triples[id] = b.triples[id].zxy - c.across[id & 7].xyw;
    passed[lane] = uint8_t(id) + c.first;
    barrier();
    int8_t own[4] = {int8_t(-1), int8_t(2), int8_t(-128), int8_t(id)};
    own[number(1) & 3] -= int8_t(1);
    put(ivec4(passed[15 - lane], own[number(2) & 3], b.triples[id].y, b.rest.length()));
}
