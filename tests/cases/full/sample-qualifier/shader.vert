// Guards: a Sample input is evaluated at each sample, even if it turns out to be a constant.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out float constant;

void main() {
    constant = 0.5;
    gl_Position = place();
}
