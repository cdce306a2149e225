// Guards: read-only buffers and images stay unordered access views when asked.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 3, std430) readonly buffer Source { vec4 v[]; } source;
layout(set = 0, binding = 6, r32f) readonly uniform image2D image;

void test() { put(source.v[id] + imageLoad(image, ivec2(lane, 2))); }
