#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT vec2 found;
hitAttributeEXT vec2 weights;

void main() { found = weights + gl_HitTEXT; }
