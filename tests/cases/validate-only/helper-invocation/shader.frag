// Guards: gl_HelperInvocation is true just outside a triangle's edge.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    float helper = float(gl_HelperInvocation);
    color = vec4(dFdxFine(helper), dFdyFine(helper), helper, uv.x);
}
