// Guards: both words of a 64-bit specialization constant arrive, and an 8-bit one keeps its sign.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "compute.glsl"

layout(constant_id = 0) const int64_t LEAST = -0x7fffffffffffffffl - 1l;
layout(constant_id = 1) const uint64_t HIGH_BITS = 0xfffffffe80000001ul;
layout(constant_id = 2) const double THIRD = -0.33333333333333331lf;
layout(constant_id = 3) const int8_t BYTE = int8_t(-128);
const uint64_t MIXED = HIGH_BITS + uint64_t(LEAST >> 33);

void test() {
    put(unpackInt2x32(LEAST + id));
    put(unpackUint2x32(MIXED * id));
    put(unpackDouble2x32(THIRD * double(id + 1)));
    put(int(BYTE) + int(id));
}
