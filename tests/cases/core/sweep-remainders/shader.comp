// Guards: OpSRem and OpFRem take the dividend's sign; OpSMod and OpFMod take the divisor's.
#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

spirv_instruction(id = 138) int signed_remainder(int a, int b);
spirv_instruction(id = 140) float float_remainder(float a, float b);

void test() {
    int s = int(first_integer()), t = int(second_integer());
    if (t != 0 && t != -1) put(ivec4(signed_remainder(s, t), s % t, signed_remainder(s, 8), signed_remainder(s, -7)));
    float a = first_float() + 0.0137, b = second_float();
    if (abs(b) > 0.1) put(vec2(float_remainder(a, b), mod(a, b)));
}
