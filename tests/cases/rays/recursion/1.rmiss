#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

struct Path { vec3 colour; uint depth; float first_distance; };
layout(location = 0) rayPayloadInEXT Path path;

void main() { path.colour.z = path.first_distance + float(path.depth); }
