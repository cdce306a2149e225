// Guards: every class of resource, arrays included, in a shader that needs model 6.6.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, std430) buffer Wide { uint64_t total; } wide;
layout(set = 0, binding = 7, rgba32f) uniform image2D image;
layout(set = 0, binding = 8) uniform samplerBuffer texels;
layout(set = 0, binding = 9) uniform sampler2DShadow shadow;
layout(set = 0, binding = 10) uniform sampler2D sheets[3];
layout(set = 0, binding = 20) uniform Block { vec4 v[4]; } blocks[2];

void test() {
    atomicAdd(wide.total, uint64_t(id));
    vec4 sampled = textureLod(sheets[nonuniformEXT(id % 3)], pick(0).xy, 0.0);
    imageStore(image, ivec2(lane, gl_WorkGroupID.x), sampled + texelFetch(texels, int(id)));
    put(blocks[gl_WorkGroupID.x & 1].v[2] + textureLod(shadow, pick(1).xyz, 0.0));
}
