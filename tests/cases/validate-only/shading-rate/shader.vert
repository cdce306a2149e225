// Guards: a rate for each primitive, and the rate that a fragment got.
#version 460
#extension GL_EXT_fragment_shading_rate : require
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

void main() {
    gl_PrimitiveShadingRateEXT = gl_InstanceIndex == 0 ? gl_ShadingRateFlag2VerticalPixelsEXT : 0;
    gl_Position = place();
}
