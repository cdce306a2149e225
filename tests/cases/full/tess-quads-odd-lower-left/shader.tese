// Guards: clockwise quads with a lower-left origin, sampled and displaced.
#version 460
#extension GL_GOOGLE_include_directive : require

layout(quads, fractional_odd_spacing, cw) in;
#include "evaluation.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;

void main() {
    shade = texture(sheet, gl_TessCoord.xy);
    gl_Position = quad_position() + vec4(0.01 * shade.xy, 0.0, 0.0);
}
