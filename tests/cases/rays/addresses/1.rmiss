#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(buffer_reference, std430) buffer Words { uint at[]; };
struct Place { Words words; uint index; };
layout(location = 0) rayPayloadInEXT Place place;

void main() { place.index = place.words.at[place.index]; }
