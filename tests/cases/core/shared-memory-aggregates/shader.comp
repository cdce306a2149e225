// Guards: nested arrays, matrices and structs in workgroup memory, with barriers in a loop.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Cell { vec3 v; int n; mat2 m; };
shared Cell grid[4][4];
shared float sums[16];

void test() {
    grid[lane >> 2][lane & 3] = Cell(pick(0).xyz, int(id), mat2(pick(1)));
    sums[lane] = pick(2).x;
    barrier();
    Cell other = grid[lane & 3][lane >> 2];
    put(vec4(other.v, grid[3][lane & 3].m[lane & 1][1]));
    put(other.n);
    for (uint stride = 8; stride > 0; stride >>= 1) {
        if (lane < stride) sums[lane] += sums[lane + stride];
        memoryBarrierShared();
        barrier();
    }
    put(sums[0]);
}
