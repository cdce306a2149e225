// Guards: loads and stores of single samples.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, rgba32f) coherent uniform image2DMS image;

void test() {
    ivec2 at = ivec2(lane, gl_WorkGroupID.x);
    imageStore(image, at, 2, imageLoad(image, at, 1) + pick(0));
    memoryBarrierImage();
    put(imageLoad(image, at, 2) - imageLoad(image, at, 3));
    put(ivec3(imageSize(image), imageSamples(image)));
}
