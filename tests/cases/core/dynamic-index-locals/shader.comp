// Guards: dynamic indices into vectors, matrices, nested arrays and structs, read and written.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Item { ivec3 counts; float grid[2][3]; mat3x2 m; };
Item items[3];

void test() {
    uint a = number(0) % 3, b = number(1) & 1, c = number(2) % 3;
    vec4 v = pick(0);
    v[a] = v[c + b] + 1.0;
    put(v);
    for (int i = 0; i < 3; ++i)
        items[i] = Item(ivec3(i, 5, 9), float[2][3](float[3](1, 2, 3), float[3](4, 5, v[i])), mat3x2(pick(i), v.xy));
    items[a].counts[c] += 40;
    items[c].grid[b][a] = -1.0;
    items[b].m[c][b] = 9.0;
    items[a].grid[1 - b] = items[b].grid[b];
    Item copy = items[c];
    items[c] = items[a];
    items[a] = copy;
    for (int i = 0; i < 3; ++i) {
        put(items[i].counts);
        put(vec4(items[i].grid[b][c], items[i].grid[0][a], items[i].m[c]));
    }
}
