// Guards: OpQuantizeToF16 keeps halves, overflows to infinity and flushes what is too small.
#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

spirv_instruction(id = 116) float quantize(float x);

void test() {
    float exact = unpackHalf2x16((bits(0) & 0xbbffu) | 0x0400u).x;
    put(vec4(quantize(exact), quantize(exact * 1e-10), quantize(exact * 1e12), quantize(65504.0)));
    if (id % 16 != 13) put(quantize(first_special()));
    put(abs(quantize(pick(1).x + 1.0001) * 1024.0 - round(quantize(pick(1).x + 1.0001) * 1024.0)));
}
