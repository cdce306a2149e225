// Guards: reversed depth is w - z in clip space, where w is not 1.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() { color = vec4(uv, gl_FragCoord.zw); }
