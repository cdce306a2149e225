// Guards: padded arrays, matrices and structs in a uniform buffer, with dynamic indices at each level.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Inner { float a; vec3 b; float c[2]; mat3 m; };
layout(set = 0, binding = 6, std140) uniform Block {
    float first; vec2 pair; vec3 triple; float tail; float padded[3]; mat2 small; Inner inner[3];
    layout(row_major) mat2x3 rows[2]; layout(offset = 1000) vec2 late;
} b;

void test() {
    uint i = id % 3, j = number(0) & 1, k = number(1) % 3;
    put(vec4(b.first, b.pair[j], b.triple[i], b.tail));
    put(vec4(b.padded[i], b.small[j], b.late.y));
    put(vec4(b.inner[i].b[k], b.inner[k].c[j], b.inner[i].m[k][i], b.inner[2].a));
    put(vec4(b.rows[j][1 - j], b.rows[1][j][k]));
    Inner copy = b.inner[k];
    put(copy.m * copy.b + b.rows[j] * b.pair);
}
