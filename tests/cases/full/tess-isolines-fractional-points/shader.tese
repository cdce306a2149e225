// Guards: isolines in point mode with odd spacing.
#version 460
#extension GL_GOOGLE_include_directive : require

layout(isolines, fractional_odd_spacing, point_mode) in;
#include "evaluation.glsl"

void main() {
    gl_Position = quad_position();
    shade = vec4(gl_TessCoord, 1.0);
}
