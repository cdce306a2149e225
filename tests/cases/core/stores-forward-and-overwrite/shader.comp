// Guards: stores through overlapping paths, with loads between them and across a loop.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, std430) buffer Vectors { uvec4 v[]; } b;

void test() {
    uint k = number(0) & 3;
    b.v[id].y = 5;
    b.v[id][k] = 6;
    put(b.v[id].y);
    b.v[id].xw = b.v[id].wx;
    uvec4 before = b.v[id];
    for (uint i = 0; i < k; ++i) b.v[id].z += b.v[id].z + i;
    put(before - b.v[id]);
    cells.w[id] = 1;
    if (k > 1) put(cells.w[id]++);
    cells.w[id + 64 * (k & 1)] = 9;
    put(cells.w[id]);
}
