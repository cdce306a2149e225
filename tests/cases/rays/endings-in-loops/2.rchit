#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT uvec4 counts;

void main() { counts = counts.yzwx; }
