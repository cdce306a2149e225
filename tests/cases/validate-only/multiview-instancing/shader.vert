// Guards: view instancing with a gap in the mask, and a face test without gl_FragCoord.
#version 460
#extension GL_EXT_multiview : require
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    gl_Position = place() * vec4(1.0 - 0.2 * gl_ViewIndex, 1.0, 1.0, 1.0);
    shade = pick(0);
}
