// Guards: points become quads, emitted from a function with an early return.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 seed;

void main() { seed = pick(0); }
