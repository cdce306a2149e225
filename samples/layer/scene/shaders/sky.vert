#version 450
#extension GL_GOOGLE_include_directive : require
#include "common.glsl"

layout(location = 0) out vec3 ray;

void main() {
  vec2 corner = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1) * 4.0 - 1.0;
  ray = mat3(frame.camera) * vec3(corner / frame.lens, 1.0);
  gl_Position = vec4(corner, 0.5, 1.0);
}
