// Guards: a vertex stage divides its own position, and the fragment stage gets both.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;
void scale(inout vec4 position) { position.xy *= 0.9; }

void main() {
    gl_Position = place();
    scale(gl_Position);
    gl_Position[gl_InstanceIndex] += 0.05;
    shade = gl_Position / gl_Position.w;
}
