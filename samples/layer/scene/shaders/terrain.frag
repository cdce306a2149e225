#version 450
#extension GL_GOOGLE_include_directive : require
#include "shading.glsl"

layout(set = 1, binding = 2) readonly buffer Palette { vec3 sand, grass, forest_floor, rock, snow; };

layout(location = 0) in vec3 position;

void main() {
  vec4 light = texture(light_map, world_to_map(position.xz));
  vec4 patches = 0.6 * noise(position.xz * 3.0) + 0.4 * noise(position.xz * 11.0);
  vec4 grain = 0.5 * (noise(position.xz * 37.0 + position.y * 23.0) + noise(position.zx * 83.0 - position.y * 71.0));
  vec2 tilt = light.xy * 2.0 - 1.0;
  vec3 normal = normalize(vec3(tilt.x, sqrt(max(1.0 - dot(tilt, tilt), 0.01)), tilt.y) + 0.35 * (grain.xyz - 0.5));

  float altitude = position.y + 0.35 * (patches.x - 0.5);
  float strata = 0.55 + 0.45 * grain.w + 0.45 * noise(vec2(position.y * 26.0 + 5.0 * patches.y, position.x * 2.0)).z;
  vec3 albedo = mix(grass, forest_floor, smoothstep(0.35, 0.6, patches.y));
  albedo = mix(sand, albedo, smoothstep(0.004, 0.016, position.y)) * (0.7 + 0.6 * grain.w);
  albedo = mix(albedo, rock * strata, 1.0 - smoothstep(0.5, 0.7, normal.y - 0.5 * max(altitude - 0.35, 0.0)));
  albedo = mix(albedo, snow, smoothstep(1.42, 1.52, altitude + 1.1 * normal.y - 0.4 * light.w));
  colour = shade(position, normal, albedo, light.zw);
}
