#version 450
#extension GL_GOOGLE_include_directive : require
#include "shading.glsl"

layout(location = 0) in vec3 ray;

float cloud_at(vec2 p) {
  float sum = 0.0;
  for (float amplitude = 0.5; amplitude > 0.02; amplitude *= 0.5) {
    sum += amplitude * noise(p).x;
    p = mat2(1.7, 1.3, -1.3, 1.7) * p;
  }
  return sum;
}

// Below the horizon this is the sky's reflection.
void main() {
  vec3 direction = normalize(ray);
  float up = abs(direction.y);
  float density = cloud_at(direction.xz / (up + 0.12) * vec2(1.1, 1.9) + 21.0);
  vec3 cloud = mix(vec3(1.9, 1.55, 1.3), vec3(0.6, 0.6, 0.75), smoothstep(0.55, 0.85, density));
  float cover = smoothstep(0.48, 0.75, density) * smoothstep(0.0, 0.2, up);
  colour = vec4(to_display(mix(clear_sky(direction), cloud, cover)), 1.0);
}
