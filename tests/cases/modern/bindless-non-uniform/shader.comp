// Guards: bounded and runtime arrays in the heaps, indexed differently by each invocation.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform Block { vec4 v[2]; } blocks[3];
layout(set = 0, binding = 7, std430) buffer Store { uint w[]; } stores[2];
layout(set = 1, binding = 0) uniform sampler2D sheets[];

void test() {
    uint n = number(0);
    put(textureLod(sheets[nonuniformEXT(n & 3)], pick(1).xy, 0.5));
    put(blocks[nonuniformEXT(n % 3)].v[1]);
    stores[nonuniformEXT(n & 1)].w[id] += n;
}
