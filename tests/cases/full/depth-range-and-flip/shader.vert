// Guards: depth from -1 to 1 is remapped before the flips, and clips at -w.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    gl_Position = place();
    gl_Position.z -= 1.03 * gl_Position.w;
    shade = gl_Position;
}
