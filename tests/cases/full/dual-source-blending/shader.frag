// Guards: the output with Index 1 is the second source.
#version 460

layout(location = 0) in vec2 uv;
layout(location = 1) in vec4 tint;
layout(location = 0, index = 1) out vec4 factor;
layout(location = 0, index = 0) out vec4 color;

void main() {
    color = tint + 1.0;
    factor = uv.xyyx;
}
