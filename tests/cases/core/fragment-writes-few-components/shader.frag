// Guards: a target of which the shader declares two components, and a gap before the next.
#version 460

layout(location = 0) in vec2 uv;
layout(location = 0) out vec2 two;
layout(location = 2) out vec4 four;

void main() {
    two = uv;
    four = uv.yxyx;
}
