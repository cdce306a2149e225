// Guards: D3D12 turns alpha-to-coverage off for a shader that writes its coverage, so the shader does it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    color = vec4(tint.rgb, int(gl_FragCoord.x) % 4 - 1);
    gl_SampleMask[0] = int(gl_FragCoord.y);
}
