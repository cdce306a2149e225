// Guards: uniform and storage texel buffers: fetches, stores, atomics and sizes.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform samplerBuffer colours;
layout(set = 0, binding = 7) uniform isamplerBuffer numbers;
layout(set = 0, binding = 8, rgba32f) uniform imageBuffer written;
layout(set = 0, binding = 9, r32ui) uniform uimageBuffer counters;
layout(set = 0, binding = 10, rg32f) readonly uniform imageBuffer pairs;

void test() {
    int at = int(id);
    put(texelFetch(numbers, at + 100));
    imageStore(written, at, texelFetch(colours, at) + imageLoad(written, at + 64) + imageLoad(pairs, at));
    put(imageAtomicAdd(counters, at, id));
    put(ivec4(textureSize(colours), imageSize(written), imageSize(counters), imageSize(pairs)));
}
