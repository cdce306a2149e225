// Guards: runtime arrays of textures and buffers.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 1, binding = 2) uniform sampler2D sheets[];
layout(set = 2, binding = 0, std430) buffer Store { uint w[]; } stores[];

void test() {
    uint n = number(0) & 3;
    put(textureLod(sheets[nonuniformEXT(n)], pick(1).xy, 0.0) + texelFetch(sheets[gl_WorkGroupID.x], ivec2(lane, 1), 0));
    stores[nonuniformEXT(n)].w[id] += n + 1;
}
