// Guards: constant biases and fetch offsets at the ends of what DXIL accepts.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;

void main() {
    color = texture(sheet, uv, 16.0) + texture(sheet, uv, -16.0);
    color += texelFetchOffset(sheet, ivec2(8 + int(uv.x * 7.0), 0), 0, ivec2(-8, 7));
}
