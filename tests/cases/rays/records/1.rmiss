#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(shaderRecordEXT, std430) buffer Record { float unread; float list[4]; } record;
layout(location = 0) rayPayloadInEXT vec2 found;

void main() { found.x = record.list[gl_LaunchIDEXT.x % 4]; }
