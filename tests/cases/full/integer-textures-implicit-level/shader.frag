// Guards: an integer texture and a separate sampler, with the level from derivatives and a bias.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 1, binding = 9) uniform utexture2D map;
layout(set = 1, binding = 10) uniform sampler samplers[2];

void main() {
    vec2 at = gl_FragCoord.xy * vec2(0.0625, 0.125) - 0.403;
    uvec4 sum = texture(usampler2D(map, samplers[1]), at) + texture(usampler2D(map, samplers[1]), at * 4.0) +
                texture(usampler2D(map, samplers[1]), at * 0.5, 2.0);
    color = vec4(sum & 0xffffu);
}
