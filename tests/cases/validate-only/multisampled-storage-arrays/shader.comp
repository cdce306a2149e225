// Guards: a multisampled storage image with layers.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, rgba32f) uniform image2DMSArray sheets;

void test() {
    ivec3 at = ivec3(lane, gl_WorkGroupID.x, id % 3);
    imageStore(sheets, at, int(id & 3), pick(0));
    put(imageLoad(sheets, at, int(id & 3)));
    put(ivec4(imageSize(sheets), imageSamples(sheets)));
}
