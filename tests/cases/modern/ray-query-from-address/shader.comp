// Guards: an acceleration structure that an address names.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(push_constant) uniform Push { uvec2 address; } push;

void test() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, accelerationStructureEXT(push.address), 0, 7, pick(0).xyz, 0.01, pick(1).xyz, 10.0);
    put(rayQueryProceedEXT(query));
}
