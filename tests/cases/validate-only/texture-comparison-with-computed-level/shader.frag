// Guards: under shader model 6.7 the shader works out the level for a bias or gradients.
// Footprints are powers of two, since lavapipe only estimates other logarithms.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 6) uniform sampler2DShadow sheet;

void main() {
    vec3 at = vec3(gl_FragCoord.xy / 8.0 * vec2(1.0, 2.0), u.v[int(gl_FragCoord.x)].x);
    color = vec4(texture(sheet, at, 1.5), textureGrad(sheet, at, vec2(0.25, 0.0), vec2(0.0, 0.125)), 0.0, 1.0);
}
