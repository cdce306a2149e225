#version 450
layout(vertices = 4) out;

layout(set = 0, binding = 0) uniform Camera {
  mat4 view_projection;
  vec4 eye;
} camera;

layout(location = 0) in vec2 ground[];
layout(location = 1) in float rainfall[];

layout(location = 0) out vec2 corner[];
layout(location = 1) out float corner_rainfall[];

float level(int a, int b) { return clamp(256.0 / distance(0.5 * (ground[a] + ground[b]), camera.eye.xz), 1.0, 32.0); }

void main() {
  corner[gl_InvocationID] = ground[gl_InvocationID];
  corner_rainfall[gl_InvocationID] = rainfall[gl_InvocationID];
  if (gl_InvocationID == 0) {
    gl_TessLevelOuter = float[](level(0, 2), level(0, 1), level(1, 3), level(2, 3));
    gl_TessLevelInner = float[](level(0, 3), level(0, 3));
  }
}
