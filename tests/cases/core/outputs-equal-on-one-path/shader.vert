// Guards: two outputs that are equal, or constant, only until a later store changes one.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec2 first;
layout(location = 1) out vec2 second;
layout(location = 2) out float list[3];

void main() {
    first = second = pick(0).xy;
    list = float[3](0.5, 0.5, 0.5);
    if (gl_VertexIndex > 3) second.y = 0.0;
    list[gl_VertexIndex % 3] = 1.0;
    for (int i = 0; i < gl_InstanceIndex; ++i) first.x *= 0.5;
    gl_Position = place();
}
