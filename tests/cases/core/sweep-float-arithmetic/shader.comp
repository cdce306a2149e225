// Guards: arithmetic, comparisons and the common functions over pairs of edge values.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void test() {
    float a = first_float(), b = second_float(), c = pick(0).x;
    put(vec4(a + b, a - b, a * b, -a));
    put(uvec4(a < b, a <= b, a > b, a >= b));
    put(uvec2(a == b, a != b));
    put(vec4(min(a, b), max(a, b), clamp(a, min(b, 0.5), max(b, 0.5)), clamp(a, 0.0, 1.0)));
    put(vec4(abs(a), sign(a), step(a, b), fma(a, b, c)));
    put(vec4(floor(a), ceil(a), trunc(a), roundEven(a)));
    put(vec4(fract(a), round(a + 0.01), mix(a, b, c), mix(a, b, c > 0.5)));
    put(vec4(radians(a), degrees(a), a / 3.0, 1.0 - (1.0 - a)));
    if (a < b) put(smoothstep(a, b, c));
    if (b != 0.0) put(vec2(a / b, mod(a + 0.0137, b) / max(abs(a), 1.0)));
    float whole;
    put(modf(a, whole));
    put(whole);
}
