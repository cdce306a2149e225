#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT vec2 found;

void main() { found = vec2(gl_HitTEXT, gl_HitKindEXT); }
