// Guards: channels that are masked off go; the others keep their places.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(location = 1) out vec4 second;

void main() {
    color = tint;
    second = uv.yxyx;
}
