// Guards: bounded and runtime arrays in the heaps, indexed differently by each fragment.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 2) uniform Block { vec4 v[2]; } blocks[3];
layout(set = 1, binding = 0) uniform sampler2D sheets[];

void main() {
    int x = int(gl_FragCoord.x);
    color = textureLod(sheets[nonuniformEXT(x & 3)], uv, 0.5) + blocks[nonuniformEXT(x % 3)].v[1] * tint;
}
