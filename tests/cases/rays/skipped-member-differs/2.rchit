#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT vec3 colour;

void main() { colour *= gl_HitTEXT; }
