// Guards: the alpha decides the coverage before it becomes 1, and a discard still discards.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    if (int(gl_FragCoord.y) % 5 == 0) discard;
    // Whole quarters, on which dithering has no effect.
    color = vec4(tint.rgb, float(int(gl_FragCoord.x) % 7 - 1) / 4.0);
}
