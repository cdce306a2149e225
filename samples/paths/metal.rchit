#version 460
#extension GL_EXT_ray_tracing : require
#extension GL_GOOGLE_include_directive : require
#include "surface.glsl"

struct SpherePoint {
  vec3 normal;
  vec2 uv;
};
layout(location = 0) rayPayloadInEXT Surface surface;
hitAttributeEXT SpherePoint point;

const vec4 kMetals[] = {vec4(0.9, 0.9, 0.9, 0.0), vec4(0.95, 0.65, 0.2, 0.15), vec4(0.8, 0.15, 0.1, 0.8)};

void main() {
  const vec4 metal = kMetals[gl_PrimitiveID];
  const vec3 position = gl_WorldRayOriginEXT + gl_HitTEXT * gl_WorldRayDirectionEXT;
  surface = Surface(position, point.normal, normalize(cross(point.normal, kSun)), metal.rgb, point.uv, vec2(0.0), metal.a,
                    1.0, gl_InstanceID, gl_PrimitiveID);
}
