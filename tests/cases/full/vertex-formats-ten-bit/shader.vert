// Guards: signed, scaled and BGR-ordered 2-10-10-10 formats.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 2) in vec4 c;
layout(location = 3) in vec4 d;
layout(location = 4) in vec3 e;
layout(location = 0) out vec4 shade;

void main() {
    shade = a + (b + 2.0 * c) / 512.0 + 2.0 * d + 3.0 * e.xyzx;
    gl_Position = place();
}
