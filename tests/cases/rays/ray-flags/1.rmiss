#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT float distance_found;

void main() { distance_found = -1.0; }
