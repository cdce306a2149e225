// Guards: a number that rounds an interpolated value may come from a uniform, which both stages can see.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "inputs.glsl"
layout(location = 0) in float level;
layout(location = 0) out vec4 color;

void main() {
    float magic = max(u.v[0].x, 0.75) * 8388608.0 + 4194304.0;
    color = vec4(floatBitsToInt(level + magic) - floatBitsToInt(magic), 0.0, 0.0, 1.0);
}
