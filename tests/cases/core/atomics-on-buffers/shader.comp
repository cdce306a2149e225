// Guards: each integer atomic returns the old value and leaves the new one, signed and unsigned.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, std430) buffer Signed { int total; int own[]; } s;

void test() {
    uint x = bits(0);
    put(atomicAdd(cells.w[id], x));
    put(atomicMin(cells.w[id], bits(1)));
    put(atomicMax(cells.w[id], bits(2)));
    put(atomicXor(cells.w[id], bits(3)));
    put(atomicAnd(cells.w[id], bits(4)));
    put(atomicOr(cells.w[id], bits(5)));
    put(atomicExchange(cells.w[id], id & 3));
    put(atomicCompSwap(cells.w[id], 2u, x));
    put(atomicMin(s.own[id], int(x)));
    put(atomicMax(s.own[id], int(bits(1))));
    atomicAdd(s.total, -int(id));
    put(cells.w[id]);
}
