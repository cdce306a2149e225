// Guards: arrays of each kind of descriptor, with constant and uniform indices.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 10) uniform Block { vec4 v[4]; } blocks[3];
layout(set = 0, binding = 20, std430) buffer Store { uint head; uint w[]; } stores[3];
layout(set = 0, binding = 30) uniform sampler2D sheets[4];
layout(set = 0, binding = 40, r32f) uniform image2D images[2];
layout(set = 0, binding = 50) uniform samplerBuffer texels[2];

void test() {
    uint n = gl_WorkGroupID.x;
    put(blocks[n % 3].v[lane & 3] + blocks[2].v[1]);
    stores[n % 3].w[id] += stores[1].head + stores[n & 1].w.length();
    put(textureLod(sheets[n], pick(0).xy, 0.0) + textureLod(sheets[3], pick(1).xy, 1.0));
    imageStore(images[n & 1], ivec2(lane, n), texelFetch(texels[n >> 1], int(id)));
}
