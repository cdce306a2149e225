// Guards: conversions between floats, integers and booleans wherever the result is in range.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void test() {
    uint a = first_integer();
    float f = first_float() * second_float(), big = second_special();
    put(vec4(float(a), float(int(a)), float(a != 0), float(bool(f))));
    put(int(f));
    if (f > -1.0) put(uint(f));
    if (isnan(big) || isinf(big)) return;
    if (big >= -2147483648.0 && big < 2147483648.0) put(int(big));
    if (big >= 0.0 && big < 2147483648.0) put(uint(big * 2.0));
}
