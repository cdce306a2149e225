// Guards: one sampler binding that is declared with and without comparison needs two declarations.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform texture2D image;
layout(set = 0, binding = 7) uniform sampler plain;
layout(set = 0, binding = 7) uniform samplerShadow comparing;

void test() {
    if (u.v[0].x > 2.0) put(textureLod(sampler2DShadow(image, comparing), pick(0).xyz, 0.0));
    else put(textureLod(sampler2D(image, plain), pick(0).xy, 0.0));
}
