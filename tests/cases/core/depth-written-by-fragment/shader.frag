// Guards: gl_FragDepth replaces the interpolated depth, which gl_FragCoord.z still shows.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

void main() {
    gl_FragDepth = gl_FragCoord.z;
    if (gl_FragCoord.x > 9.0) gl_FragDepth = u.v[int(gl_FragCoord.y)].x;
    color = vec4(tint.xyz, gl_FragCoord.z);
}
