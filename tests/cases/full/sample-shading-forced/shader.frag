// Guards: forced sample shading runs the shader once for each sample.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    atomicAdd(cells.w[int(gl_FragCoord.x) + 32 * int(gl_FragCoord.y)], 1u);
    color = vec4(1.0);
}
