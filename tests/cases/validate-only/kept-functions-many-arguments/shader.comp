// Guards: out-of-line calls with more scalars than a call passes directly, also in a loop and as another's arguments.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Body { mat3 turn; vec4 place; uint hits[3]; bool awake; };

vec4 advance(inout Body body, vec4 by, bool twice) {
    for (int i = 0; i < (twice ? 2 : 1); ++i) body.place = vec4(body.turn * body.place.xyz, 1.0) * 0.5 + by;
    body.hits[id % 3] += body.awake ? 2 : 5;
    body.awake = !body.awake;
    return body.place - by.wzyx;
}

void test() {
    Body first = Body(mat3(pick(0).xyz, pick(1).xyz, pick(2).xyz), pick(3), uint[](1, 2, id), id % 2 == 0);
    Body second = first;
    for (uint round = 0; round <= (number(0) & 3); ++round) put(advance(first, pick(round), round == 1));
    put(advance(first, advance(second, pick(1), true), false));
    put(uvec4(first.hits[lane % 3], second.hits[id % 3], first.awake, second.awake));
}
