// Guards: a default in the middle, shared and negative labels, nesting, returns, and a switch with no case.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

int classify(int n) {
    int x = 0;
    switch (n) {
        case -3: x += 1;
        default: x += 10;
        case 2:
        case 4:
            if (id % 2 == 0) break;
            x += 100;
        case 0x7fffffff: x += 1000; break;
        case 1:
            switch (id % 3) {
                case 0: return -1;
                case 1: x = 5; break;
            }
            x *= 3;
            break;
        case 0: for (int i = 0; i < 4; ++i) { if (i == int(id & 3)) break; x += 7; }
    }
    switch (n) { default: x += 20000; }
    switch (3) { case 2: x = 0; case 3: x += 1; case 4: x *= 2; break; case 5: x = 0; }
    return x;
}

void test() {
    for (int n = -3; n < 6; ++n) put(classify(n));
}
