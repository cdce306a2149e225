#version 460
layout(location = 0) in float height;

layout(location = 0) out vec4 colour;

void main() { colour = vec4(mix(vec3(0.05, 0.2, 0.0), vec3(0.4, 0.7, 0.2), height), 1.0); }
