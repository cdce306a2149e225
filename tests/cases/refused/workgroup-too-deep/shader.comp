// Guards: D3D12 allows 64 invocations along Z, also when the size is specialized.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "results.glsl"

layout(local_size_z_id = 0) in;

void main() { put(gl_LocalInvocationIndex); }
