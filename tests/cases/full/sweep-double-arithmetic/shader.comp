// Guards: double arithmetic, comparisons and conversions keep all 53 bits.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void put_wide(double x) { put(unpackDouble2x32(x == 0.0 ? 0.0 : x)); }

void test() {
    precise double a = double(first_float()) * 1.0000000001lf, b = double(second_float());
    precise double sum = a + b, product = a * b;
    put_wide(sum);
    put_wide(product);
    put_wide(min(a, b));
    put_wide(clamp(-abs(a), -2.0lf, -0.4lf));
    put_wide(sign(a) + step(a, b));
    put_wide(double(first_integer()) - double(int(second_integer())));
    put(uvec4(a < b, a == b, a >= b, a != b));
    put(ivec2(int(a * 1000.0), uint(abs(a) * 4e7lf)));
    put(vec2(fma(a, b, a), mix(a, b, 0.25lf)));
    if (b != 0.0) put(float((a / b - double(first_float()) / b) * 1e10lf));
}
