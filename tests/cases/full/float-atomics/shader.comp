// Guards: float addition and exchange on buffers and shared memory, and exchange on images.
#version 460
#extension GL_EXT_shader_atomic_float : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 3, std430) buffer Values { float total; float own[]; } values;
layout(set = 0, binding = 6, r32f) uniform image2D image;
shared float sum;

void test() {
    sum = 0.0;
    barrier();
    atomicAdd(sum, pick(0).x);
    atomicAdd(values.total, pick(0).y);
    put(vec2(atomicAdd(values.own[id], 2.0), atomicExchange(values.own[id], pick(1).x)));
    put(imageAtomicExchange(image, ivec2(lane, 1 + gl_WorkGroupID.x), 3.0));
    barrier();
    put(sum);
}
