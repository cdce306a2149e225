// Guards: a 64-bit attribute is fetched as pairs of words.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 2) in dvec2 wide;
layout(location = 0) out vec4 shade;

void main() {
    shade = vec4(uvec4(unpackDouble2x32(wide.x), unpackDouble2x32(wide.y)) >> 16 & 255u);
    gl_Position = place();
}
