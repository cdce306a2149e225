#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "rays.glsl"

layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;

void main() {
    rayQueryEXT query;
    uint flags = gl_RayFlagsOpaqueEXT | gl_RayFlagsTerminateOnFirstHitEXT;
    rayQueryInitializeEXT(query, scene, flags, 2, ray_origin(gl_FragCoord.xy / 32.0), 0.01, kForward, 10.0);
    while (rayQueryProceedEXT(query)) {}
    color = vec4(shade.xyz, rayQueryGetIntersectionTypeEXT(query, true));
}
