// Guards: folded constants have the values that the same operations give at run time.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(constant_id = 0) const int kInteger = 1;
layout(constant_id = 1) const float kFloat = 1.0;

void test() {
    int n = kInteger;
    uint m = uint(n);
    float f = kFloat;
    put(ivec4(n / 2, n % 4, n >> 1, m >> 28));
    put(ivec4(findMSB(n), findMSB(m), findLSB(n * 8), bitCount(n)));
    put(ivec4(bitfieldExtract(n, 1, 3), bitfieldExtract(m, 0, 32), bitfieldInsert(n, 0, 4, 8), bitfieldReverse(n)));
    put(ivec4(int(f), min(m, 3u), abs(n), sign(n)));
    put(vec4(roundEven(f), floor(f), fract(f), mod(f, 2.0)));
    put(vec4(float(m), sign(f), atan(f, f), exp2(f)));
    put(uvec3(packHalf2x16(vec2(f, f * 0.25)), packSnorm4x8(vec4(f * 0.1)), packUnorm2x16(vec2(f, -f * 0.1))));
    put(vec2(smoothstep(-4.0, 1.0, f), ldexp(f, n)));
}
