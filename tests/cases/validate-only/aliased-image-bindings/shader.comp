// Guards: one binding declared as several types of image, of which a run uses one.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform sampler2D sheets[];
layout(set = 0, binding = 6) uniform samplerCube cubes[];
layout(set = 0, binding = 6) uniform usampler3D volumes[];

void test() {
    uint n = gl_WorkGroupID.x;
    if (n == 0) put(textureLod(sheets[n], pick(0).xy, 0.0));
    if (n == 1) put(textureLod(cubes[n], pick(0).xyz, 0.0));
    if (n == 2) put(texelFetch(volumes[n], ivec3(1), 0));
}
