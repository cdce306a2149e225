// Guards: samplers with unnormalized coordinates, known from the layout or from their data, beside one without.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 1, binding = 10) uniform sampler2D immutable;
layout(set = 1, binding = 11) uniform sampler1D supplied;
layout(set = 1, binding = 12) uniform sampler2D normalized;

void test() {
    vec2 at = pick(0).xy * 20.0 - 2.0;
    put(textureLod(immutable, at, 0.0));
    put(textureLod(supplied, at.x, 0.0));
    put(textureLod(normalized, at, 0.0));
}
