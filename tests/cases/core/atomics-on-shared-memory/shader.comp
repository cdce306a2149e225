// Guards: atomics on workgroup scalars, vector components and struct members.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Bin { int low; uvec2 masks; };
shared Bin bins[4];
shared uint total, own[16];

void test() {
    if (lane < 4) bins[lane] = Bin(0, uvec2(0, ~0u));
    if (lane == 0) total = 0;
    own[lane] = lane;
    barrier();
    atomicMin(bins[lane & 3].low, int(bits(0)));
    atomicOr(bins[number(1) & 3].masks.x, 1u << lane);
    atomicAnd(bins[number(2) & 3].masks.y, ~(1u << lane));
    atomicAdd(total, number(3));
    put(atomicExchange(own[lane], 7u));
    put(atomicMax(own[lane], bits(4)));
    barrier();
    put(uvec4(bins[lane & 3].low, bins[lane & 3].masks, total));
}
