// Guards: the error names the shader model that a feature needs.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"
#include "rays.glsl"

void test() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsNoneEXT, 1, ray_origin(pick(0).xy), 0.01, kForward, 10.0);
    put(rayQueryProceedEXT(query));
}
