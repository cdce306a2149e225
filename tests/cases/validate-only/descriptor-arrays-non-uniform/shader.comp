// Guards: indices that differ between the invocations of a subgroup.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 10) uniform Block { vec4 v[4]; } blocks[3];
layout(set = 0, binding = 20, std430) buffer Store { uint w[]; } stores[3];
layout(set = 0, binding = 30) uniform texture2D sheets[4];
layout(set = 0, binding = 40) uniform sampler samplers[2];
layout(set = 0, binding = 50, r32ui) uniform uimage2D images[2];

void test() {
    uint n = number(0);
    put(blocks[nonuniformEXT(n % 3)].v[1]);
    put(atomicAdd(stores[nonuniformEXT(n % 3)].w[id], n));
    put(textureLod(nonuniformEXT(sampler2D(sheets[n & 3], samplers[(n >> 2) & 1])), pick(1).xy, 0.0));
    put(imageAtomicAdd(images[nonuniformEXT(n & 1)], ivec2(lane, gl_WorkGroupID.x), n));
}
