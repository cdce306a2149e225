// Guards: one value sent smooth, flat and without perspective stays three values.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out float soft;
layout(location = 1) flat out float hard;
layout(location = 2) noperspective out float screen;
layout(location = 3) flat out uint raw;
layout(location = 4) out vec2 uniform_value;
layout(location = 5) out float sometimes;

void main() {
    soft = hard = screen = pick(0).x;
    raw = floatBitsToUint(soft);
    uniform_value = u.v[7].xy * 2.0;
    sometimes = 0.25;
    if (gl_VertexIndex == 2) sometimes = 0.75;
    gl_Position = place();
}
