// Guards: float minimum and maximum order negative values correctly.
#version 460
#extension GL_EXT_shader_atomic_float2 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 3, std430) buffer Values { float low; float high; float own[]; } values;

void test() {
    atomicMin(values.low, pick(0).x - 0.7);
    atomicMax(values.high, pick(0).y * 2.0);
    put(atomicMin(values.own[id], -pick(1).x));
    put(atomicMax(values.own[id], -pick(1).y));
}
