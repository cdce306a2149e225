// Guards: attributes at offsets that Vulkan allows and D3D12 does not.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) in vec4 a;
layout(location = 1) in vec4 b;
layout(location = 2) in vec4 c;
layout(location = 3) in vec4 d;
layout(location = 4) in uvec4 e;
layout(location = 12) in vec2 f;
layout(location = 0) out vec4 shade;

void main() {
    shade = a + 2.0 * b + 3.0 * c + d / vec4(4096.0, 4096.0, 1.0, 1.0) + vec4(e.wywy) / 64.0 + f.xyxy / 32.0;
    gl_Position = place();
}
