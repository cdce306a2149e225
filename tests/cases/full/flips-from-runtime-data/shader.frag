// Guards: both flips follow the runtime mask; here only Z is set.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() { color = vec4(uv, gl_FragCoord.zw); }
