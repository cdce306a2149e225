// Guards: the bases and the draw's index in a multi-draw.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    shade = vec4(gl_BaseVertex, gl_BaseInstance, gl_DrawID, gl_VertexIndex);
    gl_Position = place() * vec4(1.0, 1.0 - 0.5 * gl_DrawID, 1.0, 1.0);
}
