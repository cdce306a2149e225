// Guards: fine and coarse derivatives and widths; y runs down the target on both sides.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    float bent = uv.x * uv.y * 8.0;
    color = vec4(dFdxFine(bent), dFdyFine(bent), fwidthFine(bent), dFdy(gl_FragCoord.y));
    vec2 even = gl_FragCoord.xy * u.v[3].xy;
    color += vec4(dFdxCoarse(even.x - even.y), dFdyCoarse(even.y), fwidth(even.x - even.y), fwidthCoarse(even.y));
}
