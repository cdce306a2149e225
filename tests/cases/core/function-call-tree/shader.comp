// Guards: a function that is called from many places and in loops starts with fresh locals each time.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

uint leaf(uint n) {
    uint seen[4] = {0, 0, 0, 0};
    seen[n & 3] += n;
    for (uint i = 0; i < 4; ++i)
        if (seen[i] > 3000) return i;
    return seen[1] + seen[2] + 5;
}

uint twice(uint n) { return leaf(n) + 3 * leaf(n / 3); }
uint four_times(uint n) { return n % 2 == 0 ? twice(n) : twice(twice(n) + n); }

void test() {
    for (uint i = 0; i < 3; ++i) put(four_times(number(i)));
}
