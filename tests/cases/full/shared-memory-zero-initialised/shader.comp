// Guards: a null initializer clears workgroup memory for every group.
#version 460
#extension GL_EXT_null_initializer : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

shared uvec2 counts[40] = {};
shared float scale = {};

void test() {
    atomicAdd(counts[number(0) % 40].y, id);
    barrier();
    put(counts[lane + 24] + counts[lane]);
    put(scale);
}
