// Guards: each sample of an input attachment.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 6, input_attachment_index = 0) uniform subpassInputMS earlier;

void main() { color = subpassLoad(earlier, 3) - subpassLoad(earlier, int(gl_FragCoord.x) & 3); }
