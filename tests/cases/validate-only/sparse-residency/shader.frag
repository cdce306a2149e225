// Guards: residency codes of samples, fetches, gathers and loads.
#version 460
#extension GL_ARB_sparse_texture2 : require
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;
layout(set = 0, binding = 6, rgba32f) uniform image2D image;

void main() {
    vec4 a, b, c, d;
    bool resident = sparseTexelsResidentARB(sparseTextureARB(sheet, uv, a));
    resident = sparseTexelsResidentARB(sparseTexelFetchARB(sheet, ivec2(uv * 7.0), 1, b)) && resident;
    resident = sparseTexelsResidentARB(sparseTextureGatherARB(sheet, uv, c, 2)) && resident;
    resident = sparseTexelsResidentARB(sparseImageLoadARB(image, ivec2(uv * 7.0), d)) && resident;
    color = a + b + c + d + float(resident);
}
