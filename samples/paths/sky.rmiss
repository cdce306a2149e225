#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

layout(location = 0) rayPayloadInEXT Surface surface;

void main() {
  const vec3 sky = mix(vec3(0.75, 0.8, 0.85), vec3(0.15, 0.3, 0.7), sqrt(max(gl_WorldRayDirectionEXT.y, 0.0)));
  surface = Surface(vec3(0.0), vec3(0.0), vec3(0.0), sky, vec2(0.0), vec2(0.0), -1.0, 1.0, ~0u, ~0u);
}
