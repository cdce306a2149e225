#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT vec4 found;
hitAttributeEXT vec3 place;

void main() { found = vec4(place, float(gl_HitKindEXT) + gl_HitTEXT); }
