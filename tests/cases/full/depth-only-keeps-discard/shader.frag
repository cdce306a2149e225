// Guards: without colour targets the colour goes, but discard and the depth stay.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    if (uv.x + uv.y < 0.71) discard;
    color = tint;
}
