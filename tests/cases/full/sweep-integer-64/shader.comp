// Guards: every 64-bit integer instruction over pairs of edge values.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void put_wide(uint64_t x) { put(unpackUint2x32(x)); }

void test() {
    uint64_t a = packUint2x32(uvec2(first_integer(), kIntegers[(id * 7 + 3) & 15]));
    uint64_t b = uint64_t(int64_t(int(second_integer())));
    int64_t s = int64_t(a), t = int64_t(b);
    put_wide(a + b);
    put_wide(a - b);
    put_wide(a * b);
    put_wide((a & b) ^ (~a | 0x123456789abcul));
    put_wide(a << (id & 63));
    put_wide(a >> (b & 63));
    put_wide(s >> (id & 63));
    put(uvec4(a < b, s < t, a == b, s >= t));
    put_wide(min(a, b) + max(s, t));
    put_wide(abs(s) + sign(t));
    put(vec2(float(a), float(s)));
    if (b != 0) put_wide(a / b + a % b);
    if (t > 0) put_wide(s / t + s % t);
}
