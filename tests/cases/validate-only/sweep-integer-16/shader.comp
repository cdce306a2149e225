// Guards: 16-bit arithmetic wraps, and extends by its own sign.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int16 : require
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

const uint kShorts[16] = {0, 1, 2, 3, 15, 16, 255, 256, 0x1234, 0x7fff, 0x8000, 0x8001, 0xff00, 0xfff9, 0xfffe, 0xffff};

void test() {
    uint16_t a = uint16_t(hidden(kShorts[id & 15] + 0x30000)), b = uint16_t(hidden(kShorts[id >> 4]));
    int16_t s = int16_t(a), t = int16_t(b);
    uint16_t count = b & 15us;
    put(uvec4(a + b, a - b, a * b, ~a));
    put(ivec4(s + t, s * t, -s, abs(s)));
    put(ivec3(a << count, a >> count, s >> count));
    put(uvec4(a < b, s < t, a + b == 0us, s - t > 0s));
    put(ivec4(min(a, b), max(s, t), sign(s), clamp(s, -5s, 9s)));
    put(vec2(float(a), float(s)));
    put(ivec4(int16_t(first_float()), packUint2x16(u16vec2(a, b)), unpackInt2x16(int(bits(0)))));
    if (b != 0us) put(uvec2(a / b, a % b));
    if (t > 0s) put(ivec2(s / t, s % t));
}
