// Guards: storage cubes are arrays of faces, but their sizes count cubes.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, rgba32f) uniform imageCube cube;
layout(set = 0, binding = 7, r32ui) uniform uimageCubeArray cubes;
layout(set = 0, binding = 8, rgba32f) readonly uniform imageCube source;

void test() {
    ivec3 at = ivec3(lane, gl_WorkGroupID.x, id % 6);
    imageStore(cube, at, imageLoad(cube, at) + imageLoad(source, at));
    put(imageAtomicAdd(cubes, ivec3(at.xy, id % 18), id));
    put(ivec4(imageSize(cube), imageSize(source)));
    put(imageSize(cubes));
}
