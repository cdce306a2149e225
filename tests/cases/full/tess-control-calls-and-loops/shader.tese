#version 460
#extension GL_GOOGLE_include_directive : require

layout(triangles, fractional_even_spacing, ccw) in;
#include "evaluation.glsl"

layout(location = 0) in vec4 point[];

void main() {
    gl_Position = triangle_position();
    shade = blend(point[0], point[1], point[2]) * gl_TessCoord.x + gl_TessLevelInner[0];
}
