// Guards: an index that is only known at run time picks one of several ray queries.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"
#include "rays.glsl"

rayQueryEXT queries[3];

void test() {
    for (uint i = 0; i < 3; ++i)
        rayQueryInitializeEXT(queries[i], scene, gl_RayFlagsOpaqueEXT, 3, ray_origin(pick(i).xy), 0.01, kForward, 10.0);
    while (rayQueryProceedEXT(queries[id % 3])) {}
    put(rayQueryGetIntersectionTypeEXT(queries[id % 3], true));
    put(rayQueryGetWorldRayOriginEXT(queries[number(3) % 3]));
}
