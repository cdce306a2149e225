// Guards: precise arithmetic is neither fused, reassociated nor simplified.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    vec4 v = pick(0) * 1.2345678;
    precise float product = v.x * v.y, error = v.x * v.y - product;
    precise float absorbed = (v.z + 1e6) - 1e6, ordered = (v.x + 1000.0) + 0.001, scaled = v.w * 3.0 * 0.1;
    put(vec4(error, absorbed, ordered, scaled));
}
