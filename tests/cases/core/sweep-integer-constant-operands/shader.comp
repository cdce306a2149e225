// Guards: identities and strength reductions with one constant operand, over edge values.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void test() {
    uint a = first_integer(), b = second_integer();
    int s = int(a);
    put(uvec4(a / 1u, a / 2u, a / 7u, a / 0x80000000u));
    put(uvec4(a % 1u, a % 8u, a % 7u, a % 0xffffffffu));
    put(ivec4(s / 2, s / -4, s / 7, s / 0x40000000));
    put(ivec4(s % 2, s % 8, s % -8, s % 7));
    put(uvec4(a * 0u, a * 16u, a * 0xffffffffu, (a * 12u) / 4u));
    put(uvec4((a << 4) >> 4, (a >> 4) << 4, (s << 24) >> 24, (a << 20) << 20));
    put(uvec4((a >> 20) >> 20, (s >> 20) >> 20, (a * 16u + 20u) >> 4, (a * 16u + 20u) & 15u));
    put(uvec4((a + 5u) + 0xfffffffbu, (a + b) - b, 3u - (5u - a), (a & 0xff0u) & 0x0ffu));
    put(uvec4(a + 1u > a, s + 1 > s, a >= 0u, a > 0xffffffffu));
    put(uvec4(s < -2147483647 - 1, a - b < 0u, -s < 0, (a | 4u) == 0u));
    put(uvec4(a ^ a, a | a, a & ~a, -(-s)));
    put(uvec4(min(a, 0u), max(a, 0u), min(s, 0), max(min(s, 5), 9)));
}
