// Guards: matrices, arrays of structs and nested arrays between stages.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

struct Light { vec3 colour; float fade[2]; };
layout(location = 0) out mat3x2 turn;
layout(location = 3) out Light lights[2];
layout(location = 9) flat out ivec2 grid[2][2];

void main() {
    turn = mat3x2(pick(0), pick(1).xy);
    for (int i = 0; i < 2; ++i) {
        lights[i] = Light(pick(2 + i).xyz, float[2](pick(4 + i).x, pick(4 + i).y));
        grid[i] = ivec2[2](ivec2(i, gl_VertexIndex), ivec2(-i, gl_InstanceIndex));
    }
    gl_Position = place();
}
