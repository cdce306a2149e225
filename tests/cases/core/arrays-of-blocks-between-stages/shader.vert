// Guards: an array of interface blocks with members on their own locations.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 1) out Data { vec2 at; float tag; mat2 turn; } data[2];

void main() {
    for (int i = 0; i < 2; ++i) {
        data[i].at = pick(i).xy;
        data[i].tag = gl_VertexIndex + 10 * i;
        data[i].turn = mat2(pick(2 + i));
    }
    gl_Position = place();
}
