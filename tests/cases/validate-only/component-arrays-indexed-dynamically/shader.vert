// Guards: arrays in different components of the same locations, indexed dynamically.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0, component = 0) out float left[3];
layout(location = 0, component = 1) out vec2 middle[2];
layout(location = 1, component = 3) out float right[2];

void main() {
    left = float[3](pick(0).x, pick(1).x, pick(2).x);
    middle = vec2[2](pick(3).xy, pick(4).xy);
    right = float[2](pick(5).x, pick(6).x);
    gl_Position = place();
}
