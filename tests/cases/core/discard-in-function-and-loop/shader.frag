// Guards: discard from a callee inside a loop ends the fragment and its side effects.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void test_alpha(float alpha) {
    if (alpha < 0.3) discard;
}

void main() {
    uint pixel = uint(gl_FragCoord.x) + 32 * uint(gl_FragCoord.y);
    color = tint;
    for (int i = 0; i < 3; ++i) {
        cells.w[pixel] += 1;
        test_alpha(u.v[(pixel + i) & 255][i]);
        color.x += 1.0;
    }
    cells.w[1024 + pixel] = 7;
}
