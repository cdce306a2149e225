// Guards: two live queries, passed to a function, restarted in a loop with run-time flags.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"
#include "rays.glsl"

rayQueryEXT global;
uint trace(rayQueryEXT query, uint flags, uint mask, vec2 place) {
    rayQueryInitializeEXT(query, scene, flags, mask, ray_origin(place), 0.01, kForward, 10.0);
    uint candidates = 0;
    while (rayQueryProceedEXT(query)) {
        if (++candidates == 2) rayQueryTerminateEXT(query);
    }
    return candidates;
}

void test() {
    rayQueryEXT local;
    for (uint i = 0; i < 3; ++i) {
        put(trace(global, gl_RayFlagsNoOpaqueEXT, 1u << i, pick(i).xy));
        put(trace(local, gl_RayFlagsOpaqueEXT | gl_RayFlagsCullBackFacingTrianglesEXT << (id & 1), 3, pick(i).zw));
        put(uvec2(rayQueryGetIntersectionTypeEXT(global, true), rayQueryGetIntersectionTypeEXT(local, true)));
    }
}
