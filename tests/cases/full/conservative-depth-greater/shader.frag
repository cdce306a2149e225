// Guards: a depth that only grows, beside gl_FragCoord.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(depth_greater) out float gl_FragDepth;

void main() {
    gl_FragDepth = gl_FragCoord.z + 0.2 * tint.x;
    color = vec4(gl_FragCoord.xy, uv);
}
