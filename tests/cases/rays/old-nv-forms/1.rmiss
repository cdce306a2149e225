#version 460
#extension GL_NV_ray_tracing : require

layout(location = 3) rayPayloadInNV float found;

void main() { found += 1.0; }
