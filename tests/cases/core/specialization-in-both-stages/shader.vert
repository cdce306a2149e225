// Guards: a varying that is only a specialization constant, and one that only some values of a constant read.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(constant_id = 0) const float LEVEL = 0.0;
layout(location = 0) out float level;
layout(location = 1) out vec2 uv;

void main() {
    level = LEVEL;
    uv = corner();
    gl_Position = place();
}
