#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

layout(location = 0) rayPayloadInEXT vec3 colour;
layout(location = 1) rayPayloadEXT bool shadowed;

void main() {
  const uint flags = gl_RayFlagsOpaqueEXT | gl_RayFlagsTerminateOnFirstHitEXT | gl_RayFlagsSkipClosestHitShaderEXT;
  shadowed = true;
  traceRayEXT(scene, flags, kSheets, 0, 0, 1, gl_WorldRayOriginEXT, gl_HitTEXT + 0.01, vec3(0.3, 0.2, 1.0), 10.0, 1);
  colour = vec3(gl_HitTEXT, 0.5, 0.25) * (shadowed ? 0.25 : 1.0);
}
