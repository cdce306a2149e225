// Guards: callees that read inputs, write outputs, sample and discard.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;
vec4 look(float scale) { return texture(sheet, uv * scale); }
void add(vec4 value) { color += value; }
float cut(float x) {
    if (x < 0.1) discard;
    return x * x;
}

void main() {
    color = look(1.0);
    add(look(2.0));
    add(vec4(cut(u.v[int(gl_FragCoord.x)].x), cut(u.v[int(gl_FragCoord.y)].y), tint.zw));
}
