// Guards: a viewport of positive height flips the position, but not a varying copied from it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    gl_Position = place();
    shade = gl_Position;
}
