// Guards: parameters are copied in and out, even when two of them name one variable.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

uint global;
void step(inout uint a, inout uint b, out uint sum) {
    a += 1;
    b *= 3;
    sum = a + b + global;
}

void maybe(inout vec3 v, bool wanted) {
    if (!wanted) return;
    v.xz = v.zx;
}

uint by_value(uint n) { return n += 9; }

void test() {
    uint x = number(0), y = number(1), sum;
    global = number(2);
    step(x, y, sum);
    step(global, y, cells.w[id]);
    uint list[3] = {x, y, sum};
    step(list[id % 3], list[(id + 1) % 3], x);
    put(uvec4(by_value(x), x, y, global));
    put(uvec3(list[0], list[1], list[2]));
    vec4 v = pick(3);
    maybe(v.wyx, v.z > 0.5);
    put(v);
}
