// Guards: break, continue and return from several depths, with values carried out of each.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

uint search(uint n) {
    uint sum = 1;
    for (uint i = 0; i < 6; ++i) {
        if (((n >> i) & 3) == 0) continue;
        for (uint j = i; j < 7; ++j) {
            sum = sum * 3 + j;
            if (sum % 11 == 0) return sum + 1000;
            if (sum % 5 == 0) break;
            if (sum % 3 == 0) continue;
            uint k = 0;
            while (true) {
                if (++k > (n & 3)) break;
                if ((sum + k) % 17 == 0) return k;
                sum ^= k;
            }
        }
        if (sum > 50000) break;
    }
    return sum;
}

void test() {
    for (uint n = 0; n < 4; ++n) put(search(number(n)));
}
