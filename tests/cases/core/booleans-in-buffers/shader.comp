// Guards: a boolean in memory is any non-zero word, and is stored as 1.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, std430) buffer Block { bool flags[64]; bvec2 pairs[64]; } b;

void test() {
    put(b.flags[id]);
    b.pairs[id] = bvec2(number(0) > 2000, !b.flags[id]);
}
