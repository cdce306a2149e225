#version 460
#extension GL_EXT_ray_query : require
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT float behind;

void main() {
  rayQueryEXT query;
  rayQueryInitializeEXT(query, scene, gl_RayFlagsOpaqueEXT, kSheets, gl_WorldRayOriginEXT, gl_HitTEXT + 0.01, kForward, 10.0);
  while (rayQueryProceedEXT(query)) {}
  if (rayQueryGetIntersectionTypeEXT(query, true) != 0) behind = rayQueryGetIntersectionTEXT(query, true);
}
