// Guards: comparison at a level, with a bias and with gradients below shader model 6.7, filtered and not.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 1, binding = 10) uniform sampler2DShadow shadows[2];
layout(set = 1, binding = 12) uniform sampler1DArrayShadow lines;

void main() {
    vec3 at = vec3(gl_FragCoord.xy * vec2(0.0625, 0.125) - 0.403, tint.x);
    float level = floor(gl_FragCoord.x * 0.25) * 0.7 - 0.85;
    color = vec4(textureLod(shadows[0], at, level), textureLodOffset(shadows[1], at, level, ivec2(2, -1)),
                 texture(shadows[0], at, 1.0), textureGrad(lines, at, 0.125, 0.0));
}
