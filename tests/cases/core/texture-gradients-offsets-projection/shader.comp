// Guards: explicit gradients, constant offsets and projective coordinates.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 2) uniform sampler2D sheet;
layout(set = 0, binding = 6) uniform sampler3D volume;
layout(set = 0, binding = 7) uniform samplerCube cube;
layout(set = 0, binding = 8) uniform sampler2DArray sheets;
layout(set = 0, binding = 9) uniform sampler1D line;

void test() {
    vec4 at = pick(0) + vec4(0, 0, 0, 0.5);
    vec3 dx = 0.3 * pick(1).xyz, dy = 0.1 * pick(2).xyz;
    put(textureGradOffset(sheet, at.xy, dx.xy, dy.xy, ivec2(-8, 7)));
    put(textureGrad(volume, at.xyz, dx, dy));
    put(textureGrad(cube, at.xyz - 0.5, dx, dy));
    put(textureGrad(sheets, at.xyz * 2.0, dx.xy, dy.xy));
    put(textureLodOffset(volume, at.xyz, 0.5, ivec3(1, -2, 3)));
    put(textureProjLod(sheet, at, 1.0) + textureProjLod(line, at.xw, 1.0));
    put(textureProjGradOffset(volume, at, dx, dy, ivec3(2, 0, -1)));
}
