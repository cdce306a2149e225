// Guards: the fragment chooses the stencil reference.
#version 460
#extension GL_ARB_shader_stencil_export : require
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    gl_FragStencilRefARB = int(gl_FragCoord.x + 3.0 * gl_FragCoord.y);
    color = tint;
}
