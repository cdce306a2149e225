// Guards: an acceleration structure from the heap, beside a buffer address.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_EXT_buffer_reference : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"
#include "rays.glsl"

layout(buffer_reference, std430) buffer Hits { uint w[]; };
layout(push_constant) uniform Push { Hits hits; } p;

void test() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 2, ray_origin(pick(0).xy), 0.01, kForward, 10.0);
    while (rayQueryProceedEXT(query)) {}
    p.hits.w[id] = rayQueryGetIntersectionTypeEXT(query, true);
}
