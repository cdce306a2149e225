// Guards: two blocks on one binding see each other's writes.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, std430) buffer Words { uint w[]; } words;
layout(set = 0, binding = 6, std430) buffer Vectors { uvec4 v[]; } vectors;
layout(set = 0, binding = 7) uniform Near { vec4 first; } near;
layout(set = 0, binding = 7) uniform Far { vec4 all[64]; } far;

void test() {
    words.w[4 * id + 1] = id;
    memoryBarrierBuffer();
    put(vectors.v[id]);
    put(near.first + far.all[id]);
}
