#version 450
#extension GL_GOOGLE_include_directive : require
#include "shading.glsl"

layout(location = 0) in vec3 position;
layout(location = 1) in vec3 normal;
layout(location = 2) flat in vec3 foliage;

void main() { colour = shade(position, normalize(normal), foliage, texture(light_map, world_to_map(position.xz)).zw); }
