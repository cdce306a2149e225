// Guards: the sample's id, position and own bit of the mask, at sample rate.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    color = vec4(gl_SamplePosition, gl_SampleMaskIn[0], fract(gl_FragCoord.x)) * float(1 << (2 * gl_SampleID));
}
