#version 450
layout(quads, fractional_odd_spacing, cw) in;

layout(set = 0, binding = 0) uniform Camera {
  mat4 view_projection;
  vec4 eye;
} camera;
layout(set = 0, binding = 1) uniform sampler2D heights;
layout(set = 0, binding = 2) uniform sampler2D drainage;

layout(location = 0) in vec2 corner[];
layout(location = 1) in float corner_rainfall[];

layout(location = 0) out float altitude;
layout(location = 1) out float wetness;

#define BLEND(v) mix(mix(v[0], v[1], gl_TessCoord.x), mix(v[2], v[3], gl_TessCoord.x), gl_TessCoord.y)

void main() {
  vec2 ground = BLEND(corner);
  altitude = textureLod(heights, ground / 1024.0, 0.0).r;
  wetness = BLEND(corner_rainfall) * (1.0 - textureLod(drainage, ground / 1024.0, 0.0).r);
  gl_Position = camera.view_projection * vec4(ground.x, 200.0 * altitude, ground.y, 1.0);
}
