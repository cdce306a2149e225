// Guards: D3D12 turns alpha-to-coverage off for a shader that writes its coverage, so the shader does it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    // Whole quarters, on which dithering has no effect.
    color = vec4(tint.rgb, float(int(gl_FragCoord.x) % 7 - 1) / 4.0);
    gl_SampleMask[0] = int(gl_FragCoord.y);
}
