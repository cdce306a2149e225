// Guards: of the instances that share out a full geometry shader, one runs the atomics that its vertices do not need.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"

layout(points) in;
layout(points, max_vertices = 256) out;

void main() {
    for (int i = 0; i < 256; ++i) {
        vec2 pixel = vec2(i % 32, i / 32 * 4 + gl_PrimitiveIDIn % 3) + 0.5;
        gl_Position = vec4(pixel / 16.0 - 1.0, i / 256.0, 1.0);
        EmitVertex();
        if (i % 100 == 0) atomicAdd(cells.w[64u + (atomicAdd(cells.w[0], 1u) & 255u)], 3u);
    }
}
