// Guards: every 32-bit integer instruction over pairs of edge values.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void test() {
    uint a = first_integer(), b = second_integer();
    int s = int(a), t = int(b);
    put(uvec4(a + b, a - b, a * b, -s));
    put(uvec4(a & b, a | b, a ^ b, ~a));
    put(uvec3(a << (b & 31), a >> (b & 31), s >> (b & 31)));
    put(uvec4(a < b, a <= b, a > b, a >= b));
    put(uvec4(s < t, s <= t, s > t, s >= t));
    put(uvec2(a == b, a != b));
    put(uvec4(min(a, b), max(a, b), min(s, t), max(s, t)));
    put(ivec2(abs(s), sign(s)));
    put(uvec2(clamp(a, min(b, 31u), max(b, 31u)), clamp(s, min(t, -7), max(t, -7))));
    put(ivec4(findLSB(a), findMSB(a), findMSB(s), bitCount(a)));
    put(bitfieldReverse(a));
    if (b != 0) put(uvec2(a / b, a % b));
    if (t != 0 && !(a == 0x80000000u && t == -1)) put(ivec2(s / t, s % t));
}
