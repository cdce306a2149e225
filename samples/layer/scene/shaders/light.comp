#version 450
#extension GL_GOOGLE_include_directive : require
#include "map.glsl"

layout(set = 1, binding = 0) uniform sampler2D heights;
// The normal's X and Z, and how much of the sun and of the sky reach the ground.
layout(set = 1, binding = 1, rgba8) uniform writeonly image2D light_map;

float height_at(vec2 p) { return textureLod(heights, clamp(world_to_map(p), 0.001, 0.999), 0.0).x; }

float sunlight(vec3 p) {
  float clearance = 1.0, reach = 0.03;
  for (int i = 0; i < kSteps && clearance > -0.03; ++i, reach *= 1.24) {
    vec3 probe = p + frame.sun * reach;
    clearance = min(clearance, (probe.y - height_at(probe.xz)) / reach);
  }
  return smoothstep(-0.03, 0.06, clearance);
}

vec4 heights_around(vec2 p, float reach) {
  vec2 offset = vec2(reach, 0.0);
  return vec4(height_at(p - offset), height_at(p - offset.yx), height_at(p + offset), height_at(p + offset.yx));
}

void main() {
  vec2 p = map_to_world(texel_centre());
  float height = height_at(p), spacing = texel_size().x * kWorldSize;
  vec4 near = heights_around(p, spacing);
  vec3 normal = normalize(vec3(near.xy - near.zw, 2.0 * spacing));
  float sky = 0.75 + 7.0 * (height - dot(heights_around(p, 0.12), vec4(0.25)));
  vec4 light = vec4(0.5 + 0.5 * normal.xy, sunlight(vec3(p.x, max(height, 0.0), p.y)), sky);
  imageStore(light_map, ivec2(gl_GlobalInvocationID.xy), light);
}
