// Guards: comparison with a cube at any level below shader model 6.7, filtered across edges and corners and not
// filtered, beside a gather that needs the cube's own view. CI's glslang has no textureLod for it.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 1, binding = 10) uniform samplerCubeShadow cubes[2];

void test() {
    for (uint n = 0; n < 10; ++n) {
        vec4 at = vec4(pick(n).xyz - 0.5, pick(n + 1).x);
        // Along one of the face's own axes, so that every formula for the level agrees.
        vec3 size = abs(at.xyz);
        float major = max(size.x, max(size.y, size.z));
        vec3 gradient = (size.x == major ? vec3(0, 1, 0) : vec3(1, 0, 0)) * major * exp2(float(n % 5) - 3.0);
        put(textureGrad(cubes[0], at, gradient, vec3(0)));
        put(textureGrad(cubes[1], at, vec3(0), gradient));
    }
    put(textureGather(cubes[0], vec3(pick(0).xy - 0.5, 1), pick(1).x));
}
