// Guards: each YCbCr model, both ranges, two and three planes, both chroma locations and a swizzle.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 1, binding = 10) uniform sampler2D bt709;
layout(set = 1, binding = 20) uniform sampler2D bt601;
layout(set = 1, binding = 30) uniform sampler2D bt2020;
layout(set = 1, binding = 40) uniform sampler2D expanded;
layout(set = 1, binding = 50) uniform sampler2D identity;

void test() {
    vec2 at = pick(0).xy * 1.2 - 0.1;
    put(textureLod(bt709, at, 0.0));
    put(textureLod(bt601, at, 0.0));
    put(textureLod(bt2020, at, 0.0));
    put(textureLod(expanded, at, 0.0));
    put(textureLod(identity, at, 0.0));
    put(textureSize(bt601, 0));
}
