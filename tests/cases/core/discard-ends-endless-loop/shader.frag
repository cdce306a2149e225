// Guards: a loop whose only exits are discard and return.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    uint n = uint(gl_FragCoord.x * 3.0 + gl_FragCoord.y);
    color = tint;
    while (true) {
        if (n % 7 == 0) discard;
        if (n % 5 == 0) return;
        color.y += 1.0;
        ++n;
    }
}
