// Guards: an array of input attachments, with an index that differs between fragments.
#version 460
#extension GL_EXT_nonuniform_qualifier : require
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 10, input_attachment_index = 0) uniform subpassInput earlier[2];

void main() { color = subpassLoad(earlier[nonuniformEXT(int(gl_FragCoord.x) & 1)]); }
