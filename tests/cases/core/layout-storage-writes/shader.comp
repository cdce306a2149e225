// Guards: std430, scalar and row-major stores touch their own bytes and no padding.
#version 460
#extension GL_EXT_scalar_block_layout : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

struct Record { vec3 a; mat2x3 m; float b; ivec2 c[2]; };
layout(set = 0, binding = 6, std430) buffer Standard { uint head; Record records[]; } standard;
layout(set = 0, binding = 7, scalar) buffer Scalar { uint head; Record records[]; } tight;
layout(set = 0, binding = 8, std140, row_major) buffer Rows { Record records[64]; } rows;

void test() {
    uint j = number(0) & 1;
    Record made = Record(pick(0).xyz, mat2x3(pick(1).xyz, pick(2).xyz), 2.0, ivec2[2](ivec2(id, 3), ivec2(5, j)));
    standard.records[id] = made;
    tight.records[id] = standard.records[id];
    rows.records[id] = tight.records[id];
    rows.records[id].m[j] = pick(3).xyz;
    rows.records[id].m[1 - j][id % 3] = 7.0;
    tight.records[id].a.zx = pick(4).xy;
    standard.records[id].c[j][1 - j] += 9;
    put(rows.records[id].m * vec2(1.0, 2.0));
    put(ivec2(standard.records.length(), tight.records.length()));
}
