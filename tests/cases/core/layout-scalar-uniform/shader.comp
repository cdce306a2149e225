// Guards: values that straddle 16-byte rows of a uniform buffer, at constant and dynamic offsets.
#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Odd { vec3 a; vec2 b; };
layout(set = 0, binding = 6, scalar) uniform Block { float first; vec4 across; vec3 list[5]; Odd odd[4]; mat3 m; float tight[9]; } b;
layout(set = 0, binding = 7, std430) uniform Tight { float list[7]; vec2 pairs[5]; layout(row_major) mat3x2 rows; } t;

void test() {
    uint i = id % 5, j = number(0) % 3;
    put(b.across);
    put(vec4(b.list[i], b.list[1][j]));
    put(vec4(b.odd[i & 3].a[j], b.odd[j].b, b.tight[i + j]));
    put(b.m[j] + b.m * b.list[3]);
    put(vec4(t.list[i + j], t.pairs[i], t.rows[j].y));
}
