// Guards: push constants that start past zero, with matrices and dynamic indices.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(push_constant) uniform Push {
    layout(offset = 20) float list[3]; layout(row_major) mat2x3 rows; vec2 pairs[3]; layout(offset = 112) vec4 last;
} p;

void test() {
    uint i = gl_WorkGroupID.x % 3;
    put(vec4(p.list[i], p.pairs[i], p.last[i + 1]));
    put(p.rows[i & 1] + p.rows * p.pairs[2]);
}
