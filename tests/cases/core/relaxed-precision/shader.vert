// Guards: RelaxedPrecision on one side of an interface only, with values that any precision holds.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out mediump vec4 shade;

void main() {
    mediump int n = gl_VertexIndex * 3;
    mediump float part = float(n) * 0.25;
    shade = vec4(gl_InstanceIndex, part - part, 0.5, 2.0);
    gl_Position = place();
}
