#version 450
#extension GL_GOOGLE_include_directive : require
#include "geometry.glsl"

layout(location = 0) out vec2 place;

void main() {
  place = map_to_world(vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1));
  gl_Position = project(vec3(place.x, 0.0, place.y));
}
