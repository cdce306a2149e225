// Guards: odd spacing and clockwise winding; the picture shows every vertex.
#version 460
#extension GL_GOOGLE_include_directive : require

layout(triangles, fractional_odd_spacing, cw) in;
#include "evaluation.glsl"

void main() {
    gl_Position = triangle_position();
    shade = vec4(gl_TessCoord * gl_TessCoord, gl_PrimitiveID);
}
