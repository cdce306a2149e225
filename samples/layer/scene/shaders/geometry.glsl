// What the stages before the rasteriser share.
#include "common.glsl"

layout(constant_id = 0) const bool kMirrored = false;

layout(set = 1, binding = 0) uniform sampler2D heights;

vec3 ground_at(vec2 p) { return vec3(p.x, textureLod(heights, world_to_map(p), 0.0).x, p.y); }

vec4 project(vec3 p) {
  const float kNear = 0.2;
  if (kMirrored) p.y = -p.y;
  vec3 seen = (p - frame.camera[3].xyz) * mat3(frame.camera);
  return vec4(seen.xy * frame.lens, seen.z - kNear, seen.z);
}
