// Guards: a long array filled in one loop and sorted in another, beside a copy that must not change.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    uint list[40];
    for (uint i = 0; i < 40; ++i) list[i] = number(i);
    uint copy[40] = list;
    for (uint i = 1; i < 40; ++i) {
        uint moving = list[i], j = i;
        for (; j > 0 && list[j - 1] > moving; --j) list[j] = list[j - 1];
        list[j] = moving;
    }
    put(uvec4(list[0], list[lane], list[39], copy[lane]));
}
