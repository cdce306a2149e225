// Guards: DXIL has no clock.
#version 460
#extension GL_ARB_shader_clock : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() { put(clock2x32ARB()); }
