// A compute shader that calls test() in 4 groups of GROUP invocations. `id` counts them all, `lane` those of a group.
#include "inputs.glsl"
#include "results.glsl"

#ifndef GROUP
#define GROUP 16
#endif
layout(local_size_x = GROUP) in;

uint id, lane;

// Values that differ for every n and invocation.
vec4 pick(uint n) { return u.v[(id + 67 * n) & 255]; }
uint number(uint n) { return uint(pick(n).w * 4096.0); }
uint bits(uint n) { return number(n) * 0x9e3779b1u + uint(pick(n).x * 4096.0); }

void test();

void main() {
    slot = id = gl_GlobalInvocationID.x;
    lane = gl_LocalInvocationIndex;
    test();
}
