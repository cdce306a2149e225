#version 450
#extension GL_GOOGLE_include_directive : require
#include "geometry.glsl"

layout(push_constant) uniform Tessellation { float detail; };

layout(vertices = 4) out;
layout(location = 0) in vec3 position[];
layout(location = 0) out vec2 corner[];

// An edge depends on its own ends alone, so neighbouring patches agree on it.
float level_between(int a, int b) {
  return min(detail / distance(0.5 * (position[a] + position[b]), frame.camera[3].xyz), 24.0);
}

bool is_visible() {
  vec4 clip = project(position[0]);
  return abs(clip.x) < clip.w + 1.0 && max(position[0].y, position[3].y) > -0.09;
}

void main() {
  corner[gl_InvocationID] = position[gl_InvocationID].xz;
  if (gl_InvocationID != 0) return;
  vec4 outer = vec4(level_between(0, 2), level_between(0, 1), level_between(1, 3), level_between(2, 3));
  if (!is_visible()) outer = vec4(0.0);
  for (int edge = 0; edge < 4; ++edge) gl_TessLevelOuter[edge] = outer[edge];
  gl_TessLevelInner[0] = max(outer[1], outer[3]);
  gl_TessLevelInner[1] = max(outer[0], outer[2]);
}
