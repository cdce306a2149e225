// Guards: a flattened branch may not divide by zero, index out of range or do its atomic.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    uint n = number(0) % 4, far = number(1) * 100000;
    uint table[4] = {bits(0), bits(1), bits(2), bits(3)};
    table[n] += 1;
    uint x = 7;
    if (n != 0) x = 1000 / n;
    if (far < 4) x += table[far];
    if (n == 2) table[1] = x;
    if (n == 1) x += atomicAdd(cells.w[id], 5u);
    put(uvec2(x, table[number(2) & 3]));
}
