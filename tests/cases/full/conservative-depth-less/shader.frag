// Guards: a depth that only shrinks.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(depth_less) out float gl_FragDepth;

void main() {
    gl_FragDepth = gl_FragCoord.z * tint.x;
    color = tint;
}
