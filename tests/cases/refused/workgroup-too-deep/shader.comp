// Guards: D3D12 allows 64 invocations along Z.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "results.glsl"

layout(local_size_z = 128) in;

void main() { put(gl_LocalInvocationIndex); }
