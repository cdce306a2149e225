// Guards: a fragment reads zero when no stage writes the layer or viewport.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() { color = tint + vec4(gl_Layer, gl_ViewportIndex, gl_PrimitiveID, gl_FrontFacing); }
