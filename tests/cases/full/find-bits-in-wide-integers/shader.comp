// Guards: the lowest bit of 64- and 8-bit integers, in either half or in neither.
#version 460
#extension GL_ARB_gpu_shader_int64 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    uint64_t x = uint64_t(number(0) & 7) << id;
    put(int(findLSB(x)));
    uint8_t y = uint8_t(number(1) << (id & 7));
    put(int(findLSB(y)) & 255);
}
