#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

struct Hit { vec3 colour; uint seed; };
layout(location = 0) rayPayloadInEXT Hit hit;

void main() { hit.colour.z += gl_HitTEXT; }
