// Guards: scaled formats are fetched as integers and converted; missing channels are 0, 0, 1.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 2) in vec2 c;
layout(location = 3) in vec4 d;
layout(location = 0) out vec4 shade;

void main() {
    shade = (a + 2.0 * b) / 256.0 + vec4((c + d.xy) / 65536.0, d.zw);
    gl_Position = place();
}
