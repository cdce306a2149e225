#version 460
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

struct Path { vec3 colour; uint depth; float first_distance; };
layout(location = 0) rayPayloadInEXT Path path;

void main() {
  if (path.first_distance < 0.0) path.first_distance = gl_HitTEXT;
  path.colour.x += gl_HitTEXT;
  if (++path.depth >= 3) return;
  traceRayEXT(scene, gl_RayFlagsOpaqueEXT, kSheets, 0, 0, 0, gl_WorldRayOriginEXT, gl_HitTEXT + 0.01, kForward, 10.0, 0);
  path.colour.y = path.colour.y * 2.0 + gl_HitTEXT;
}
