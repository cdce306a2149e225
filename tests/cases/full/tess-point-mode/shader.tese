// Guards: point mode draws the domain's vertices alone.
#version 460
#extension GL_GOOGLE_include_directive : require

layout(triangles, equal_spacing, point_mode) in;
#include "evaluation.glsl"

void main() {
    gl_Position = triangle_position();
    shade = vec4(gl_TessCoord, 1.0);
}
