// Guards: shadow rays from the vertex and fragment stages.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"
#include "rays.glsl"

layout(location = 0) out vec4 shade;

void main() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 1, ray_origin(pick(0).xy), 0.01, kForward, 10.0);
    rayQueryProceedEXT(query);
    shade = vec4(rayQueryGetIntersectionTypeEXT(query, true));
    gl_Position = place();
}
