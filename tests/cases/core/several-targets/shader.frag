// Guards: float, signed and unsigned targets, an output array, and a target split by Component.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(location = 1) out ivec4 signs;
layout(location = 2) out uvec4 masks;
layout(location = 3) out vec4 pair[2];
layout(location = 5, component = 0) out float low;
layout(location = 5, component = 1) out vec3 high;

void main() {
    int x = int(gl_FragCoord.x);
    color = tint;
    signs = ivec4(-x, x, -1, 7);
    masks = uvec4(~x, x << 27, 0, 1);
    pair[x & 1] = uv.xyxy;
    pair[1 - (x & 1)] = tint.wzyx;
    low = uv.y;
    high = tint.zxy;
}
