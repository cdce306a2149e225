// Guards: derivatives in runs of four invocations.
#version 460
#extension GL_NV_compute_shader_derivatives : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(derivative_group_linearNV) in;

void test() { put(vec2(dFdxFine(pick(0).x), dFdyFine(pick(0).y))); }
