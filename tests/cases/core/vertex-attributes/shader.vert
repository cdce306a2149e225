// Guards: vectors, matrices, arrays, integers, components and instanced attributes, with gaps.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) in vec3 offset;
layout(location = 1) in vec4 unused;
layout(location = 2) in mat2x3 turn;
layout(location = 4) in vec2 list[2];
layout(location = 7) in ivec2 numbers;
layout(location = 8, component = 0) in float low;
layout(location = 8, component = 2) in vec2 high;
layout(location = 9) in vec4 bytes;
layout(location = 10) in vec4 padded;
layout(location = 13) in vec4 instanced;
layout(location = 0) out vec4 shade;

void main() {
    shade = vec4(turn * list[gl_VertexIndex & 1] + offset, numbers.y >> 28) + vec4(high, low, 0.0);
    shade += bytes + 2.0 * padded + 3.0 * instanced;
    gl_Position = place();
}
