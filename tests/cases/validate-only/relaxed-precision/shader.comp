// Guards: with --relaxed-precision, mediump arithmetic is close, and what a half cannot hold stays 32 bits wide.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    mediump vec4 a = pick(0), b = pick(1);
    mediump vec4 shade = clamp(mix(a, b, a.w) * 0.75 + sqrt(b) * dot(a, b) * 0.125, 0.0, 1.0);
    for (uint i = 0; i < (id & 3u); ++i) shade = max(shade * shade, 0.25 * a);
    put(shade);
    put(a.x * 1e-7 * 1e7);
    mediump vec3 far = a.xyz * 1000.0 + 500.0;
    put(normalize(far));
    highp float exact = pick(2).x * 4096.0;
    put(uint(exact + 0.5));
}
