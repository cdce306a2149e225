// Guards: phis that read each other, and a value read after the loop that its phi has replaced.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    uint a = 1, b = 2, c = 3, previous = 0, i = 0;
    for (uint n = number(0) % 7; n > 0; --n) {
        uint t = a;
        a = b;
        b = c;
        c = t;
    }
    put(uvec3(a, b, c));
    do {
        previous = i;
        i += a;
    } while (i < (number(1) & 15));
    put(uvec2(previous, i));
}
