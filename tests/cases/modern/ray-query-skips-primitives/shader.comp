// Guards: the flags that skip triangles or boxes.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_ray_flags_primitive_culling : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"
#include "rays.glsl"

layout(primitive_culling);

void test() {
    uint flags = (id & 1) == 0 ? gl_RayFlagsSkipTrianglesEXT : gl_RayFlagsSkipAABBEXT;
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, flags, 7, ray_origin(pick(0).xy), 0.01, kForward, 10.0);
    uint kinds = 0;
    while (rayQueryProceedEXT(query)) kinds |= 1u << rayQueryGetIntersectionTypeEXT(query, false);
    put(uvec2(kinds & 2, rayQueryGetIntersectionTypeEXT(query, true)));
}
