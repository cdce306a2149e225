// Guards: comparison with a bias in a cube below shader model 6.7, also through an index that is chosen at run time.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 1, binding = 10) uniform samplerCubeShadow cubes[2];

void main() {
    // Half a texel for each pixel, so that every formula for the level agrees.
    vec4 at = vec4(1.0, gl_FragCoord.x / 16.0 - 1.0, 0.3, tint.x);
    float chosen = texture(cubes[int(u.v[0].x * 2.0)], at, u.v[1].x * 3.0);
    color = vec4(texture(cubes[0], at, 1.3), texture(cubes[1], at, 2.3), chosen, 1.0);
}
