// Guards: loops that always break, return or are never entered, and code that cannot be reached.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

uint first_odd(uint n) {
    for (;;) {
        if ((n & 1) == 1) return n;
        else return n + 1;
    }
    return 77;
}

void test() {
    uint x = number(0);
    do {
        if (x % 3 == 0) break;
        x *= 5;
        if (x % 4 == 0) continue;
        x += 9;
    } while (false);
    while (false) x = 0;
    for (uint i = 0; i < x; ++i) {
        x += 100;
        break;
    }
    for (uint i = 0; i < 3; ++i) {}
    put(uvec2(x, first_odd(x)));
}
