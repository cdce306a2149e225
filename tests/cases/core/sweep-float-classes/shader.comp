// Guards: tests, rounding and selection of infinities, NaN and the largest numbers.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void test() {
    float a = first_special(), b = second_special();
    put(uvec2(isnan(a), isinf(a)));
    put(floatBitsToUint(id % 3 == 0 ? a : b));
    if (isnan(a) || isnan(b) || isinf(a) || isinf(b)) return;
    put(vec4(floor(a), ceil(a), trunc(a), roundEven(a)));
    put(vec4(fract(a), sign(a), min(a, b), max(a, b)));
    put(uvec3(a < b, a == b, a >= b));
    int exponent;
    put(frexp(a, exponent));
    put(exponent);
}
