// Guards: textures, samplers and arrays of them, passed down through two calls.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 2) uniform sampler2D first;
layout(set = 0, binding = 6) uniform sampler2D second;
layout(set = 0, binding = 7) uniform texture2D plain;
layout(set = 0, binding = 8) uniform sampler filtering;
layout(set = 0, binding = 10) uniform sampler2D list[3];
vec4 look(sampler2D from, vec2 at) { return textureLod(from, at, 1.0); }
vec4 both(sampler2D a, sampler2D b, vec2 at) { return look(a, at) - 2.0 * look(b, at.yx); }
vec4 apart(texture2D image, sampler how, vec2 at) { return textureLod(sampler2D(image, how), at, 0.0); }
vec4 one_of(sampler2D from[3], uint n, vec2 at) { return look(from[n], at); }

void test() {
    vec2 at = pick(0).xy;
    put(both(first, second, at));
    put(both(second, list[2], at));
    put(apart(plain, filtering, at));
    put(one_of(list, gl_WorkGroupID.x % 3, at));
}
