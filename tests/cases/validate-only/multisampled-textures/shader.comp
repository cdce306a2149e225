// Guards: fetches of single samples, sizes and sample counts.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform sampler2DMS sheet;
layout(set = 0, binding = 7) uniform usampler2DMSArray sheets;

void test() {
    ivec3 at = ivec3(lane, gl_WorkGroupID.x, id % 3);
    put(texelFetch(sheet, at.xy, int(number(0) & 3)));
    put(texelFetch(sheets, at, 2));
    put(ivec3(textureSize(sheet), textureSamples(sheet)));
    put(ivec4(textureSize(sheets), textureSamples(sheets)));
}
