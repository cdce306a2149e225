// Guards: everything that a committed triangle hit reports.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"
#include "rays.glsl"

void test() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, 3, ray_origin(pick(0).xy), 0.01, kForward, 10.0);
    while (rayQueryProceedEXT(query)) {}
    put(uvec2(rayQueryGetIntersectionTypeEXT(query, true), rayQueryGetRayFlagsEXT(query)));
    put(vec4(rayQueryGetWorldRayOriginEXT(query) + rayQueryGetWorldRayDirectionEXT(query), rayQueryGetRayTMinEXT(query)));
    if (rayQueryGetIntersectionTypeEXT(query, true) == gl_RayQueryCommittedIntersectionNoneEXT) return;
    put(vec3(rayQueryGetIntersectionTEXT(query, true), rayQueryGetIntersectionBarycentricsEXT(query, true)));
    put(rayQueryGetIntersectionInstanceCustomIndexEXT(query, true));
    put(rayQueryGetIntersectionInstanceIdEXT(query, true));
    put(rayQueryGetIntersectionInstanceShaderBindingTableRecordOffsetEXT(query, true));
    put(rayQueryGetIntersectionGeometryIndexEXT(query, true));
    put(rayQueryGetIntersectionPrimitiveIndexEXT(query, true));
    put(rayQueryGetIntersectionFrontFaceEXT(query, true));
    put(rayQueryGetIntersectionObjectRayOriginEXT(query, true));
    put(rayQueryGetIntersectionObjectRayDirectionEXT(query, true));
    put(rayQueryGetIntersectionObjectToWorldEXT(query, true) * pick(1));
    put(rayQueryGetIntersectionWorldToObjectEXT(query, true)[id & 3]);
}
