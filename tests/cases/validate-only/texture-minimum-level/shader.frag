// Guards: a lower bound on the level, with implicit and explicit gradients.
#version 460
#extension GL_ARB_sparse_texture_clamp : require
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;

void main() { color = textureClampARB(sheet, uv, 2.0) + textureGradClampARB(sheet, uv, vec2(0.01), vec2(0.02), 1.5); }
