// The vertex stage of cases that test a later one.
#include "vertex.glsl"

layout(location = 0) out vec2 uv;
layout(location = 1) out vec4 tint;

void main() {
    uv = corner();
    tint = pick(0);
    gl_Position = place();
}
