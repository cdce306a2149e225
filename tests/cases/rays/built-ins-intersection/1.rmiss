#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT vec4 found;

void main() { found.x = 5.0; }
