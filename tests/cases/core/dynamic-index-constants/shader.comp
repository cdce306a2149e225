// Guards: constant tables of vectors, matrices, structs and booleans, and a written copy of one.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Entry { int key; vec2 value; bool live; };
const Entry kEntries[3] = {Entry(-4, vec2(0.5, 2.0), true), Entry(0, vec2(0.0), false), Entry(9, vec2(-1.0, 7.0), true)};
const mat2 kTurns[2] = {mat2(1, 2, 3, 4), mat2(5, 6, 7, 8)};
const uint kGrid[2][3] = {{1, 2, 0xffffffffu}, {0, 5, 6}};

void test() {
    uint a = number(0) % 3, b = number(1) & 1;
    put(ivec3(kEntries[a].key, kEntries[a].live, kGrid[b][a]));
    put(vec4(kEntries[a].value[b], kTurns[b][1 - b], vec3(3, 4, 5)[a]));
    for (int round = 0; round < 2; ++round) {
        uint copy[3] = kGrid[0];
        copy[a] += 10;
        put(copy[number(2) % 3]);
    }
}
