#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT uint shadow;

void main() { shadow |= 0x100; }
