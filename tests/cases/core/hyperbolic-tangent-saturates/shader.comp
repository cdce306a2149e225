// Guards: tanh of a large value is 1, not infinity over infinity.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() { put(vec2(tanh(100.0 + 1000.0 * pick(0).x), tanh(-100.0 - 1000.0 * pick(0).y))); }
