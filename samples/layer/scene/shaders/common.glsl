// Set 0, which every pipeline shares. Y is up, the lake is at 0, and the maps cover a square about the origin.
layout(set = 0, binding = 0) uniform Frame {
  mat4 camera;  // Right, down, forward and place.
  vec3 sun;
  vec2 lens;
} frame;

layout(set = 0, binding = 1) uniform sampler2D random_texels;

const float kWorldSize = 12.0;

vec2 map_to_world(vec2 uv) { return (uv - 0.5) * kWorldSize; }
vec2 world_to_map(vec2 p) { return p / kWorldSize + 0.5; }

// Four channels of smooth noise in 0..1, with one bump to a unit.
vec4 noise(vec2 p) {
  vec2 cell = floor(p);
  return textureLod(random_texels, (cell + smoothstep(0.0, 1.0, p - cell) + 0.5) / 128.0, 0.0);
}

// Three numbers in 0..1 for each pair of integers.
vec3 hash(ivec2 seed) {
  uint bits = uint(seed.x) * 0x9e3779b1u ^ uint(seed.y) * 0x85ebca77u;
  bits = (bits ^ bits >> 15) * 0x2c1b3c6du;
  bits = (bits ^ bits >> 13) * 0x297a2d39u;
  return vec3(uvec3(bits >> 21, bits >> 10, bits << 1) & 2047u) / 2048.0;
}
