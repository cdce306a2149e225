#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

layout(location = 0) rayPayloadInEXT Surface surface;
hitAttributeEXT vec2 weights;

void main() {
  const vec3 position = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
  const ivec2 tile = ivec2(floor(position.xz));
  const vec3 colour = ((tile.x ^ tile.y) & 1) == 0 ? vec3(0.6) : vec3(0.1, 0.16, 0.2);
  surface = Surface(position, vec3(0.0, 1.0, 0.0), gl_ObjectToWorldEXT[0], colour, weights, vec2(0.0), 1.0, 1.0,
                    gl_InstanceID, gl_PrimitiveID);
}
