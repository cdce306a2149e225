// Guards: clockwise quads under a Y flip, which only the last stage applies.
#version 460
#extension GL_GOOGLE_include_directive : require

layout(quads, equal_spacing, cw) in;
#include "evaluation.glsl"

void main() {
    gl_Position = quad_position();
    shade = vec4(gl_TessCoord.xy * gl_TessCoord.xy, gl_in[2].gl_Position.y, 1.0);
}
