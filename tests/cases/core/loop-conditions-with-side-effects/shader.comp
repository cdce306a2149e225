// Guards: conditions and continue blocks that call functions, short-circuit and branch.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

uint calls = 0;
bool below(uint a, uint b) {
    put(++calls);
    return a < b;
}

void test() {
    uint n = number(0) & 7, sum = 0;
    for (uint i = 0; below(i, n) && (i != 3 || below(n, 6)); i += below(i, 2) ? 1 : 2) {
        if (i == 1) continue;
        sum += i;
    }
    do {
        if (sum++ % 2 == 0) continue;
        sum += 2;
    } while (below(sum, 9) || below(calls, 4));
    put(sum);
}
