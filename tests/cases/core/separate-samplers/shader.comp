// Guards: one texture with two samplers, and one sampler with two textures.
#version 460
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform texture2D a;
layout(set = 0, binding = 7) uniform texture3D b;
layout(set = 0, binding = 8) uniform sampler samplers[2];

void test() {
    vec3 at = pick(0).xyz;
    put(textureLod(sampler2D(a, samplers[0]), at.xy, 0.3));
    put(textureLod(sampler2D(a, samplers[1]), at.xy, 0.3));
    put(textureLod(sampler3D(b, samplers[gl_WorkGroupID.x & 1]), at, 0.0));
    put(texelFetch(a, ivec2(lane, 3), 0));
    put(textureSize(b, 1));
}
