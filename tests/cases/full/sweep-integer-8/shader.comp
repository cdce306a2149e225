// Guards: 8-bit arithmetic wraps, and extends by its own sign.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

const uint kBytes[16] = {0, 1, 2, 3, 7, 8, 16, 100, 126, 127, 128, 129, 200, 249, 254, 255};

void test() {
    uint8_t a = uint8_t(hidden(kBytes[id & 15] + 0x300)), b = uint8_t(hidden(kBytes[id >> 4]));
    int8_t s = int8_t(a), t = int8_t(b);
    uint8_t count = b & uint8_t(7);
    put(uvec4(a + b, a - b, a * b, ~a));
    put(ivec4(s + t, s * t, -s, abs(s)));
    put(ivec3(a << count, a >> count, s >> count));
    put(uvec4(a < b, s < t, a + b == uint8_t(0), s - t > int8_t(0)));
    put(ivec4(min(a, b), max(s, t), sign(s), clamp(s, int8_t(-5), int8_t(9))));
    put(vec2(float(a), float(s)));
    put(ivec2(int8_t(first_float()), pack32(u8vec4(a, b, s + t, 1))));
    put(ivec4(unpack8(int(bits(0)))));
    if (b != uint8_t(0)) put(uvec2(a / b, a % b));
    if (t > int8_t(0)) put(ivec2(s / t, s % t));
}
