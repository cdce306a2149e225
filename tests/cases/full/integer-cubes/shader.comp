// Guards: integer cubes are read as arrays of faces: samples, gathers across edges, and sizes.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 1, binding = 10) uniform usamplerCube cube;
layout(set = 1, binding = 11) uniform isamplerCubeArray cubes;

void test() {
    for (uint n = 0; n < 4; ++n) {
        vec4 at = pick(n) * 2.0 - 1.0;
        put(textureLod(cube, at.xyz, float(n)));
        put(textureLod(cubes, vec4(at.xyz, at.w * 2.0 + 1.0), 1.0));
        // Near an edge, and away from the corners, where Vulkan leaves a choice.
        vec3 edge = vec3(sign(at.x), sign(at.y) * 0.98, at.z * 0.8);
        put(textureGather(cube, n == 0 ? edge : n == 1 ? edge.yzx : n == 2 ? edge.zxy : edge.xzy, 1));
    }
    put(ivec4(textureSize(cubes, 1), textureQueryLevels(cube)));
}
