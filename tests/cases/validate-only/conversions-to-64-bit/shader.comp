// Guards: floats and doubles beyond 32 bits become 64-bit integers.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void test() {
    put(unpackInt2x32(int64_t(first_float() * 1e12)));
    put(unpackUint2x32(uint64_t(abs(double(second_float())) * 1.7e17lf)));
}
