// What the fragment shaders share.
#include "common.glsl"

layout(push_constant) uniform Air { layout(offset = 4) float haze; };

layout(set = 1, binding = 1) uniform sampler2D light_map;

layout(location = 0) out vec4 colour;

const vec3 kSunlight = vec3(3.6, 2.55, 1.6), kSkylight = vec3(0.3, 0.42, 0.66);

vec3 clear_sky(vec3 direction) {
  float sunward = 0.5 + 0.5 * dot(direction, frame.sun);
  vec3 horizon = mix(vec3(0.5, 0.62, 0.85), vec3(1.7, 1.15, 0.75), sunward * sunward * 1.6);
  return mix(vec3(0.05, 0.17, 0.52), horizon, exp(-4.5 * abs(direction.y)));
}

vec3 to_display(vec3 radiance) { return pow(1.0 - exp(-1.25 * radiance), vec3(1.0 / 1.9)); }

// `exposure` is to the sun and to the sky.
vec4 shade(vec3 p, vec3 normal, vec3 albedo, vec2 exposure) {
  vec3 light = kSunlight * exposure.x * max(dot(normal, frame.sun), 0.0);
  light += kSkylight * exposure.y * (0.6 + 0.4 * normal.y);
  vec3 ray = p - frame.camera[3].xyz;
  float fog = 1.0 - exp(-haze * 0.11 * dot(ray, ray) * exp(-0.7 * p.y));
  return vec4(to_display(mix(albedo * light, clear_sky(normalize(ray)) * vec3(0.6, 0.7, 0.85), fog)), 1.0);
}
