#version 450
// One vertex shader for every material, as engines write them. Each fragment shader needs only a part of it.

layout(set = 0, binding = 0) uniform Camera {
  mat4 view_projection;
  vec4 eye;
} camera;
layout(set = 0, binding = 1) uniform Sun { mat4 view_projection; } sun;
layout(set = 1, binding = 0) uniform Model { mat4 transform; } model;

layout(location = 0) in vec3 in_position;
layout(location = 1) in vec3 in_normal;
layout(location = 2) in vec4 in_tangent;
layout(location = 3) in vec2 in_uv;

layout(location = 0) out vec2 uv;
layout(location = 1) out vec2 detail_uv;
layout(location = 2) out vec3 normal;
layout(location = 3) out vec3 tangent;
layout(location = 4) out vec3 bitangent;
layout(location = 5) out vec4 shadow_position;
layout(location = 6) out float fog;
layout(location = 7) out float opacity;

void main() {
  vec4 world = model.transform * vec4(in_position, 1.0);
  gl_Position = camera.view_projection * world;
  uv = in_uv;
  detail_uv = in_uv;  // This mesh has one set of coordinates,
  opacity = 1.0;      // and no vertex colours.
  normal = normalize(mat3(model.transform) * in_normal);
  tangent = normalize(mat3(model.transform) * in_tangent.xyz);
  bitangent = cross(normal, tangent) * in_tangent.w;
  shadow_position = sun.view_projection * world;
  fog = exp2(-0.02 * distance(world.xyz, camera.eye.xyz));
}
