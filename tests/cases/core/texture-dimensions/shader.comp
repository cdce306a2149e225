// Guards: explicit levels of 1D, 3D, cube and array textures, with layers that round and clamp.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6) uniform sampler1D line;
layout(set = 0, binding = 7) uniform sampler1DArray lines;
layout(set = 0, binding = 8) uniform sampler2DArray sheets;
layout(set = 0, binding = 9) uniform sampler3D volume;
layout(set = 0, binding = 10) uniform samplerCube cube;
layout(set = 0, binding = 11) uniform samplerCubeArray cubes;

void test() {
    vec4 at = pick(0);
    float level = 3.0 * pick(1).x, layer = 5.0 * pick(1).y - 1.0;
    put(textureLod(line, at.x, level));
    put(textureLod(lines, vec2(at.x, layer), level));
    put(textureLod(sheets, vec3(at.xy, layer), level));
    put(textureLod(volume, at.xyz, level));
    put(textureLod(cube, at.xyz - 0.5, level));
    put(textureLod(cubes, vec4(at.xyz - 0.5, layer), level));
}
