// Guards: comparison with an implicit level on flat, array, cube and cube-array textures.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "fragment.glsl"

layout(set = 0, binding = 6) uniform sampler2DShadow sheet;
layout(set = 0, binding = 7) uniform sampler2DArrayShadow sheets;
layout(set = 0, binding = 8) uniform samplerCubeShadow cube;
layout(set = 0, binding = 9) uniform samplerCubeArrayShadow cubes;

void main() {
    float depth = u.v[int(gl_FragCoord.x)].x;
    color = vec4(textureProj(sheet, vec4(uv, depth, 1.0) * 2.0), texture(sheets, vec4(uv, 1.0, depth)),
            texture(cube, vec4(uv - 0.4, 0.3, depth)), texture(cubes, vec4(uv - 0.4, 0.3, 2.0), depth));
}
