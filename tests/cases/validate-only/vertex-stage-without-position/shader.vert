// Guards: a pipeline that never writes the position still stores.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

void main() { cells.w[6 * gl_InstanceIndex + gl_VertexIndex] += 5; }
