// Guards: D3D12 allows 32 KiB of workgroup memory.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

shared uint large[9000];

void test() {
    large[number(0)] = id;
    barrier();
    put(large[number(1) + number(2)]);
}
