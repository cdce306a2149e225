// Guards: a lower-left domain origin reverses the winding.
#version 460
#extension GL_GOOGLE_include_directive : require

layout(triangles, equal_spacing, ccw) in;
#include "evaluation.glsl"

void main() {
    gl_Position = triangle_position();
    shade = vec4(gl_TessCoord * gl_TessCoord, 1.0);
}
