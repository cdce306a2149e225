// Guards: with nothing rasterised, the vertex stage's stores remain.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    shade = pick(0);
    cells.w[6 * gl_InstanceIndex + gl_VertexIndex] = uint(shade.x * 100.0);
    gl_Position = place();
}
