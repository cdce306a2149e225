// Guards: dot products of packed bytes and of vectors, signed, mixed and saturating.
#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"
#define DOT(opcode) \
    spirv_instruction(extensions = ["SPV_KHR_integer_dot_product"], capabilities = [6016, 6018, 6019], id = opcode)
DOT(4450) int signed_dot(int a, int b, spirv_literal int format);
DOT(4451) uint unsigned_dot(uint a, uint b, spirv_literal int format);
DOT(4452) int mixed_dot(int a, uint b, spirv_literal int format);
DOT(4453) int saturating_dot(int a, int b, int sum, spirv_literal int format);
DOT(4454) uint saturating_dot(uint a, uint b, uint sum, spirv_literal int format);
DOT(4450) int signed_dot(ivec3 a, ivec3 b);

void test() {
    uint a = bits(0), b = first_integer(), sum = second_integer();
    put(ivec3(signed_dot(int(a), int(b), 0), unsigned_dot(a, b, 0), mixed_dot(int(a), b, 0)));
    put(ivec2(saturating_dot(int(a), int(b), int(sum), 0), saturating_dot(a, b, sum, 0)));
    put(signed_dot(ivec3(a, b, -3), ivec3(sum, 5, a)));
}
