#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT float behind;

void main() { behind = -2.0; }
