// Guards: each loop sees the globals that its callees store, however deep the call, and no loop loses another's.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

uint near = 1, far = 2, other = 3;

void bump_far() { far = far * 3 + near; }
void bump_near(uint k) {
    near += k;
    if ((k & 1) != 0) bump_far();
}
void bump_other(inout uint also) { also += other += far; }

void test() {
    for (uint i = 0; i < (number(0) & 7); ++i) {
        for (uint k = 0; k < (number(i) & 3); ++k) bump_near(k);
        near ^= 5;
    }
    for (uint i = 0; i < (number(1) & 7); ++i) bump_other(near);
    put(uvec3(near, far, other));
}
