#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

struct Hit { vec3 colour; };
layout(location = 0) rayPayloadInEXT Hit hit;

void main() { hit.colour.y = hit.colour.x; }
