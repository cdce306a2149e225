#version 460
#extension GL_GOOGLE_include_directive : require

layout(triangles, equal_spacing, cw) in;
#include "evaluation.glsl"

layout(location = 0) in vec4 point[];

void main() {
    gl_Position = triangle_position();
    shade = blend(point[0], point[1], point[2]) + vec4(gl_TessCoord * gl_TessCoord, 0.0);
}
