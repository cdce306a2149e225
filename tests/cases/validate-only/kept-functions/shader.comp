// Guards: out-of-line calls with vector results, inout arrays, resources and shared memory.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;
shared uint passed[16];
vec3 bend(vec3 v, float by, bool twice) {
    for (int i = 0; i < (twice ? 2 : 1); ++i) v = v.yzx * by + sin(v);
    return v;
}

void shuffle(inout uint list[4], uint n, out uvec2 ends) {
    list[n & 3] += list[(n + 1) & 3];
    ends = uvec2(list[0], list[3]);
}

vec4 look(sampler2D from, vec2 at) { return textureLod(from, at, 0.0) + u.v[3]; }
uint exchange(uint x) {
    barrier();
    passed[lane] = x;
    barrier();
    return passed[lane ^ 5];
}

void test() {
    put(bend(pick(0).xyz, 0.5, id % 2 == 0) + bend(pick(1).xyz, 0.25, false));
    uint list[4] = {1, 2, 3, id};
    uvec2 ends;
    shuffle(list, number(0), ends);
    shuffle(list, ends.y, ends);
    put(uvec3(ends, exchange(exchange(id) + ends.x)));
    put(look(sheet, pick(2).xy) - look(sheet, pick(3).xy));
}
