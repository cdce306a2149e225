// Guards: the first outer level counts lines and the second their segments.
#version 460
#extension GL_GOOGLE_include_directive : require

layout(isolines, equal_spacing) in;
#include "evaluation.glsl"

void main() {
    gl_Position = quad_position();
    shade = vec4(gl_TessCoord * gl_TessCoord, gl_TessLevelOuter[1]);
}
