// Guards: of the two draws that expanded points take with transform feedback, the one that captures.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 shade;

void main() {
    gl_PointSize = 2.0 + float(gl_VertexIndex % 3);
    vec2 pixel = vec2(3.25 + 5.0 * gl_VertexIndex, 8.25 + 11.0 * gl_InstanceIndex);
    gl_Position = vec4(pixel / 16.0 - 1.0, 0.5, 1.0) * (1.0 + float(gl_VertexIndex & 1));
    shade = pick(1);
}
