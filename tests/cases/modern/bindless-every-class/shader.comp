// Guards: every class of descriptor comes from the heaps, in two sets.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;
layout(set = 0, binding = 6) uniform texture3D volume;
layout(set = 0, binding = 7) uniform sampler filtering;
layout(set = 0, binding = 8) uniform sampler2DShadow shadow;
layout(set = 1, binding = 0, rgba32f) uniform image2D image;
layout(set = 1, binding = 1) uniform samplerBuffer texels;
layout(set = 1, binding = 2, std430) readonly buffer Source { uint w[]; } source;
layout(push_constant) uniform Push { vec4 v; } p;

void test() {
    vec3 at = pick(0).xyz;
    put(textureLod(sheet, at.xy, 1.0) + textureLod(sampler3D(volume, filtering), at, 0.0) + textureLod(shadow, at, 0.0));
    imageStore(image, ivec2(lane, gl_WorkGroupID.x), texelFetch(texels, int(id)) + p.v);
    cells.w[id] += source.w[id];
}
