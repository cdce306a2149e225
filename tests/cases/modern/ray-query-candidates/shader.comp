// Guards: candidates are inspected, confirmed or turned into hits on boxes.
#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"
#include "rays.glsl"

void test() {
    rayQueryEXT query;
    rayQueryInitializeEXT(query, scene, gl_RayFlagsNoneEXT, 0xff, ray_origin(pick(0).xy), 0.01, kForward, 10.0);
    while (rayQueryProceedEXT(query)) {
        put(rayQueryGetIntersectionInstanceCustomIndexEXT(query, false));
        put(rayQueryGetIntersectionPrimitiveIndexEXT(query, false));
        put(rayQueryGetIntersectionObjectToWorldEXT(query, false)[3]);
        if (rayQueryGetIntersectionTypeEXT(query, false) == gl_RayQueryCandidateIntersectionAABBEXT) {
            put(rayQueryGetIntersectionCandidateAABBOpaqueEXT(query));
            if (rayQueryGetIntersectionTEXT(query, true) > 0.9) rayQueryGenerateIntersectionEXT(query, 0.9);
        } else if (rayQueryGetIntersectionBarycentricsEXT(query, false).x > 0.3) {
            put(vec2(rayQueryGetIntersectionTEXT(query, false), rayQueryGetIntersectionFrontFaceEXT(query, false)));
            rayQueryConfirmIntersectionEXT(query);
        }
    }
    put(rayQueryGetIntersectionTypeEXT(query, true));
}
