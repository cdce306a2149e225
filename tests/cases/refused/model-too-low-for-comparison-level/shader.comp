// Guards: the level of a comparison with a cube, from which D3D12 cannot load, is never replaced with zero in silence.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform samplerCubeShadow cube;

void test() { put(textureGrad(cube, pick(0), pick(1).xyz, pick(2).xyz)); }
