// Guards: a texture and a sampler that share a binding are one combined descriptor, as DXC writes them.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 6) uniform texture2D sheet;
layout(set = 0, binding = 6) uniform sampler filtering;

void main() { color = texture(sampler2D(sheet, filtering), uv) * tint; }
