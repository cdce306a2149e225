#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

struct Hit { vec3 place; uint shape; };
layout(location = 0) rayPayloadInEXT Hit hit;

void main() { hit = Hit(gl_WorldRayOriginEXT, ~0u); }
