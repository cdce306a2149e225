// Guards: each atomic on signed and unsigned images.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, r32ui) uniform uimage2D counts;
layout(set = 0, binding = 7, r32i) uniform iimage3D signs;

void test() {
    ivec3 at = ivec3(lane, gl_WorkGroupID.x, id & 3);
    put(imageAtomicAdd(counts, at.xy, bits(0)));
    put(imageAtomicMin(counts, at.xy, bits(1)));
    put(imageAtomicXor(counts, at.xy, bits(2)));
    put(imageAtomicAnd(counts, at.xy, bits(3)));
    put(imageAtomicExchange(counts, at.xy, id & 1));
    put(imageAtomicCompSwap(counts, at.xy, 1u, 77u));
    put(imageAtomicMin(signs, at, int(bits(0))));
    put(imageAtomicMax(signs, at, int(bits(1))));
    imageAtomicOr(counts, ivec2(0, 7), 1u << lane);
}
