// Guards: atomics on doubles in workgroup memory, alone and among narrower members.
#version 460
#extension GL_EXT_shader_atomic_float : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Tally { uint count; double sum; };
shared double sums[16];
shared Tally tallies[16];

void test() {
    sums[lane] = id;
    tallies[lane] = Tally(id, 0.5);
    barrier();
    atomicAdd(sums[lane & 3], double(number(0)));
    atomicAdd(tallies[lane >> 1].sum, double(number(1)));
    barrier();
    put(uvec3(sums[lane], tallies[lane].count, 2.0 * tallies[lane].sum));
}
