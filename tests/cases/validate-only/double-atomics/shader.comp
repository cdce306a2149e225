// Guards: atomics on doubles in a buffer are loops of 64-bit compare-exchange.
#version 460
#extension GL_EXT_shader_atomic_float : require
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, std430) buffer Doubles { double d[]; } doubles;

void test() {
    put(float(atomicAdd(doubles.d[id], double(pick(0).x))));
    put(float(atomicMin(doubles.d[64 + id], double(pick(0).y))));
    put(float(atomicMax(doubles.d[128 + id], double(pick(0).z))));
}
