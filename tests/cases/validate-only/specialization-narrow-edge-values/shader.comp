// Guards: 16-bit specialization constants keep their signs and their top bits.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#include "compute.glsl"

layout(constant_id = 0) const int16_t LEAST = -32768s;
layout(constant_id = 1) const uint16_t MOST = 65535us;
layout(constant_id = 2) const float16_t LARGEST = -65504.0hf;

void test() {
    put(int(LEAST + int16_t(id)));
    put(uint(MOST - uint16_t(id)));
    put(float(LARGEST) + float(id));
}
