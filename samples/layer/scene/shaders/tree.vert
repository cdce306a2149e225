#version 450
#extension GL_GOOGLE_include_directive : require
#include "geometry.glsl"

layout(location = 0) out vec3 position;
layout(location = 1) out vec3 normal;
layout(location = 2) flat out vec3 foliage;

// A spruce is two cones of five sides, planted where its instance index says. It shrinks to nothing on bad ground.
void main() {
  vec3 place = hash(ivec2(gl_InstanceIndex, 0)), look = hash(ivec2(gl_InstanceIndex, 1));
  vec3 root = ground_at(vec2(-4.2, -3.6) + vec2(8.4, 5.6) * place.xy);
  float room = smoothstep(0.012, 0.025, root.y) * (1.0 - smoothstep(0.3, 0.6, root.y)) *
               smoothstep(0.3, 0.45, noise(root.xz * 3.0).y);
  float height = room * (0.05 + 0.05 * place.z);

  int cone = gl_VertexIndex / 15, side = gl_VertexIndex / 3, corner = gl_VertexIndex % 3;
  float angle = radians(72.0) * (float(side) + 0.5 * float(corner) + look.x);
  vec2 outward = vec2(cos(angle), sin(angle));
  vec2 profile = corner == 1 ? vec2(0.0, 0.72 + 0.28 * cone) : vec2(0.25 - 0.08 * cone, 0.4 * cone);

  position = root + height * vec3(outward * profile.x, profile.y).xzy;
  normal = vec3(outward, 0.5).xzy;
  foliage = mix(vec3(0.02, 0.06, 0.025), vec3(0.08, 0.11, 0.025), look.y);
  if (look.z > 0.88) foliage = vec3(0.34, 0.16 + 0.08 * look.y, 0.02);  // A larch in autumn.
  gl_Position = project(position);
}
