// Guards: outputs made of uniforms, and fragment arithmetic that is linear in its inputs.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(push_constant) uniform Push { vec4 v[2]; } p;
layout(location = 0) out vec4 a;
layout(location = 1) out vec4 b;
layout(location = 2) flat out vec2 hard;
layout(location = 3) noperspective out vec2 screen;
layout(location = 4) out vec2 pushed;

void main() {
    a = pick(0);
    b = pick(1);
    hard = pick(2).xy;
    screen = pick(3).xy;
    pushed = p.v[1].zw * u.v[9].x;
    gl_Position = place();
}
