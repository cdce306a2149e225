#version 460
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"

layout(location = 0) sample in float constant;
layout(location = 0) out vec4 color;

void main() {
    atomicAdd(cells.w[int(gl_FragCoord.x) + 32 * int(gl_FragCoord.y)], 1u);
    color = vec4(constant);
}
