// Guards: every memory barrier, and buffer writes that a neighbour reads after one.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, std430) coherent buffer Board { uint w[]; } board;

void test() {
    board.w[id] = bits(0) >> 20;
    memoryBarrierBuffer();
    barrier();
    uint seen = board.w[id ^ 9];
    groupMemoryBarrier();
    barrier();
    board.w[id] = seen + 1;
    memoryBarrier();
    memoryBarrierImage();
    barrier();
    put(board.w[id ^ 3]);
}
