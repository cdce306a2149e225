// Guards: --fast-math regroups matrices, merges constants and moves sums, and tame values stay close.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 first;
layout(location = 1) out vec4 second;

void main() {
    mat4 a = mat4(pick(0), pick(1), pick(2), pick(3)), b = mat4(pick(4), pick(5), pick(6), pick(7));
    first = a * b * a * pick(8);
    second = 1.0 - (pick(9) * (a * b) / 3.0 * 5.0 + 0.25);
    gl_Position = place();
}
