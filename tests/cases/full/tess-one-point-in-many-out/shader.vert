// Guards: a patch of one point becomes sixteen.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 seed;

void main() { seed = vec4(gl_VertexIndex, gl_InstanceIndex, pick(0).xy); }
