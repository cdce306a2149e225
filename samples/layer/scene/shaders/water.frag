#version 450
#extension GL_GOOGLE_include_directive : require
#include "shading.glsl"

layout(location = 0) in vec2 place;

// Blended over the reflection: the steeper the view, the more of the water's own colour.
void main() {
  vec3 ray = vec3(place.x, 0.0, place.y) - frame.camera[3].xyz;
  float ripples = noise(place * vec2(9.0, 60.0)).x + noise(place * vec2(23.0, 110.0)).y - 1.0;
  float breeze = smoothstep(0.5, 0.9, noise(place * vec2(0.6, 2.6) + 9.0).z) * smoothstep(1.0, 3.0, length(ray));
  float opacity = 0.12 - 1.25 * normalize(ray).y + 0.13 * ripples / dot(ray, ray);
  vec4 water = vec4(0.02, 0.15, 0.2, 1.0) * clamp(opacity, 0.0, 1.0);
  colour = mix(water, vec4(0.55, 0.66, 0.78, 1.0), breeze * (0.2 + 0.1 * ripples));
}
