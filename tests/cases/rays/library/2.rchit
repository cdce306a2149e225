#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

struct Hit { vec2 place; uint unread; bool is_found; };
layout(location = 0) rayPayloadInEXT Hit hit;
hitAttributeEXT vec2 weights;

void main() { hit = Hit(weights, 5, true); }
