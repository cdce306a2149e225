#version 450
#extension GL_GOOGLE_include_directive : require
#include "geometry.glsl"

layout(quads, equal_spacing, cw) in;
layout(location = 0) in vec2 corner[];
layout(location = 0) out vec3 position;
out float gl_ClipDistance[1];

void main() {
  vec2 t = gl_TessCoord.xy;
  position = ground_at(mix(mix(corner[0], corner[1], t.x), mix(corner[2], corner[3], t.x), t.y));
  gl_Position = project(position);
  gl_ClipDistance[0] = position.y;
}
