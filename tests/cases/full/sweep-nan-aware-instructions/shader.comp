// Guards: ordered and unordered comparisons, NMin, NMax and NClamp, with NaN preserved.
#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

// SignedZeroInfNanPreserve for 32 bits.
spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4466], 4461, 32);
spirv_instruction(id = 181) bool unordered_equal(float a, float b);
spirv_instruction(id = 182) bool ordered_unequal(float a, float b);
spirv_instruction(id = 185) bool unordered_less(float a, float b);
spirv_instruction(id = 187) bool unordered_greater(float a, float b);
spirv_instruction(id = 189) bool unordered_at_most(float a, float b);
spirv_instruction(id = 191) bool unordered_at_least(float a, float b);
spirv_instruction(set = "GLSL.std.450", id = 79) float n_min(float a, float b);
spirv_instruction(set = "GLSL.std.450", id = 80) float n_max(float a, float b);
spirv_instruction(set = "GLSL.std.450", id = 81) float n_clamp(float x, float low, float high);

void test() {
    float a = first_special(), b = second_special();
    put(uvec4(a < b, a <= b, a > b, a >= b));
    put(uvec4(a == b, a != b, unordered_equal(a, b), ordered_unequal(a, b)));
    put(uvec4(unordered_less(a, b), unordered_greater(a, b), unordered_at_most(a, b), unordered_at_least(a, b)));
    put(uvec4(!(a < b), !(a >= b), a == a, a != a));
    put(vec4(n_min(a, b), n_max(a, b), n_clamp(a, 0.0, 1.0), n_clamp(a, -2.0, 3.0)));
    put(vec2(a + b, a * b));
    if (!isnan(a)) put(floatBitsToUint(vec2(-a, abs(a))));
}
