// Guards: quads with even spacing, whose third coordinate is zero, reading the levels.
#version 460
#extension GL_GOOGLE_include_directive : require

layout(quads, fractional_even_spacing, ccw) in;
#include "evaluation.glsl"

void main() {
    gl_Position = quad_position();
    shade = vec4(gl_TessCoord * gl_TessCoord, gl_TessLevelOuter[gl_PrimitiveID + 2] + gl_TessLevelInner[1]);
}
