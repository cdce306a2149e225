// Guards: a dead fragment input goes all the way back; its live neighbours and a constant arrive.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) in vec4 live_attribute;
layout(location = 1) in vec4 dead_attribute;
layout(location = 0) out vec4 dead;
layout(location = 1) out vec4 live;
layout(location = 2) out float constant;

void main() {
    dead = dead_attribute;
    live = live_attribute;
    constant = 0.625;
    gl_Position = place();
}
