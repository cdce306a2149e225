// Guards: exponents at both ends of the range, where 2^n alone would overflow.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

const int kExponents[16] = {0, 1, -1, 7, -20, 64, -64, 100, -100, 120, -120, 126, -125, 127, 128, -126};

void test() {
    float a = first_float();
    int power = kExponents[id >> 4], exponent;
    put(frexp(a, exponent));
    put(exponent);
    if (exponent + power > -125 && exponent + power <= 128) put(floatBitsToUint(ldexp(abs(a), power)));
}
