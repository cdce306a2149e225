// Guards: indices that differ between invocations, into arrays of texel buffers.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 20) uniform samplerBuffer tables[3];
layout(set = 0, binding = 30, rgba32f) uniform imageBuffer stores[2];

void test() { imageStore(stores[nonuniformEXT(id & 1)], int(id), texelFetch(tables[nonuniformEXT(id % 3)], int(id))); }
