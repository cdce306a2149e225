// Guards: functions that DXIL lacks for doubles: rounding, roots, classes and exponents.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void put_wide(double x) { put(unpackDouble2x32(x == 0.0 ? 0.0 : x)); }

void test() {
    const double kScales[4] = {1.0lf, 4294967297.0lf, 4503599627370497.0lf, 1e-200lf};
    double a = double(first_float()) * kScales[(id >> 4) & 3], whole;
    put_wide(floor(a));
    put_wide(ceil(a));
    put_wide(trunc(a));
    put_wide(roundEven(a));
    put(float(fract(a)));
    put(float(modf(a, whole)));
    put_wide(whole);
    int exponent;
    put_wide(frexp(a, exponent));
    put(exponent);
    put_wide(ldexp(a, int(id) - 128));
    if (a > 0.0) put(vec2(sqrt(a) * sqrt(a) / a, inversesqrt(a) * sqrt(a)));
    double special = packDouble2x32(uvec2(first_integer() & 1, second_integer() | 0x7fe00000u));
    put(uvec2(isnan(special), isinf(special)));
    dvec3 v = dvec3(pick(0).xyz);
    put(vec4(normalize(v), dot(v, v.zxy) + length(v)));
}
