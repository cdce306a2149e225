// Guards: half-precision arithmetic, functions and conversions.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void test() {
    float16_t a = float16_t(first_float()), b = float16_t(second_float());
    put(vec4(a + b, a - b, a * b, fma(a, 0.5hf, b)));
    put(vec4(min(a, b), clamp(a, 0.0hf, 1.0hf), abs(a), sign(a)));
    put(vec4(floor(a), ceil(a), roundEven(a), fract(a)));
    put(uvec4(a < b, a == b, isnan(a), isinf(a * 1000.0hf)));
    put(ivec2(int(a), int16_t(b)));
    f16vec3 v = f16vec3(pick(0).xyz);
    put(vec4(normalize(v), dot(v, v.zxy)));
    put(uvec2(packFloat2x16(v.xy * 0.0hf + 1.5hf), float16BitsToUint16(float16_t(id))));
    put(vec2(unpackFloat2x16(bits(1) & 0xbbffbbffu)));
    if (abs(a) <= 3.0hf) put(vec4(sin(a), cos(a), exp2(a), atan(a)));
    if (a > 0.01hf) put(vec4(sqrt(a), inversesqrt(a), log2(a), b / a));
}
