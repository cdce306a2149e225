// Guards: an invariant position and varying.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

invariant gl_Position;
layout(location = 0) invariant out vec4 shade;

void main() {
    shade = pick(0) * pick(1) + pick(2);
    gl_Position = place() * 2.0 + vec4(0.01 * shade.xy, 0.0, 0.0);
}
