#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(shaderRecordEXT, std430) buffer Record { vec4 unread; float last; } record;
layout(location = 0) rayPayloadInEXT vec2 found;

void main() { found.x = record.last; }
