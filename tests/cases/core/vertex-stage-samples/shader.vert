// Guards: texture() outside the fragment stage takes level zero.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;
layout(location = 0) out vec4 shade;

void main() {
    shade = texture(sheet, pick(0).xy) + textureLod(sheet, pick(1).xy, 2.0);
    gl_Position = place();
}
