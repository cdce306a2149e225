// Guards: an alpha that is masked off still decides the coverage.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() { color = vec4(tint.xyz, floor(gl_FragCoord.y / 7.0) / 4.0); }
