// Guards: mutable bindings serve as each class, and read-only storage among them is a UAV.
#version 460
#extension GL_EXT_samplerless_texture_functions : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 1, binding = 0) uniform texture2D textures[2];
layout(set = 1, binding = 2) readonly buffer Words { uint at[]; } words;

void test() {
    put(texelFetch(textures[1], ivec2(lane, id & 7), 0) + pick(0));
    put(words.at[id]);
}
