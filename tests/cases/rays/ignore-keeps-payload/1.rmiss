#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

struct Seen { uint shapes; uint steps; };
layout(location = 0) rayPayloadInEXT Seen seen;

void main() { seen.shapes |= 0x200; }
