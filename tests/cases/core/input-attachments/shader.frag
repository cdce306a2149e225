// Guards: float and integer input attachments are read at the fragment's own pixel.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 6, input_attachment_index = 0) uniform subpassInput earlier;
layout(set = 0, binding = 7, input_attachment_index = 1) uniform usubpassInput ids;

void main() { color = subpassLoad(earlier) * tint + vec4(subpassLoad(ids) & 15u); }
