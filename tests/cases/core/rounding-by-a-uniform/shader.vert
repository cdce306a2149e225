#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out float level;

void main() {
    level = 0.3 + u.v[1].x + 5.0 * corner().x + 2.0 * corner().y;
    gl_Position = place();
}
