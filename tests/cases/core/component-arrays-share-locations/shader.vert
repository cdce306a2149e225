// Guards: arrays in different components of the same locations, indexed dynamically.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0, component = 0) out float left[3];
layout(location = 0, component = 1) out vec2 middle[2];
layout(location = 1, component = 3) out float right[2];

void main() {
    for (int i = 0; i < 3; ++i) left[(i + gl_VertexIndex) % 3] = pick(i).x;
    for (int i = 0; i < 2; ++i) {
        middle[i] = pick(3 + i).xy;
        right[(i + gl_InstanceIndex) & 1] = pick(5 + i).x;
    }
    gl_Position = place();
}
