// Guards: D3D12 turns alpha-to-coverage off for a shader that writes its coverage.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    color = tint;
    gl_SampleMask[0] = 5;
}
