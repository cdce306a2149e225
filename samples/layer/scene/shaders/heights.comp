#version 450
#extension GL_GOOGLE_include_directive : require
#include "map.glsl"

layout(set = 1, binding = 0, r32f) uniform writeonly image2D heights;

float slope_from(ivec2 corner, vec2 p) { return dot(hash(corner).xy * 2.0 - 1.0, p - vec2(corner)); }

float gradient_noise(vec2 p) {
  ivec2 cell = ivec2(floor(p));
  vec2 t = smoothstep(0.0, 1.0, p - vec2(cell));
  return mix(mix(slope_from(cell, p), slope_from(cell + ivec2(1, 0), p), t.x),
             mix(slope_from(cell + ivec2(0, 1), p), slope_from(cell + ivec2(1, 1), p), t.x), t.y);
}

// Each octave is strongest on the ridges of the one before, which leaves the valleys smooth.
float ridges(vec2 p) {
  float sum = 0.0, amplitude = 0.5, weight = 1.0;
  for (int octave = 0; octave < kSteps; ++octave) {
    float ridge = 1.0 - 1.7 * abs(gradient_noise(p));
    ridge *= ridge * weight;
    sum += ridge * amplitude;
    weight = clamp(0.25 + ridge * 1.3, 0.0, 1.0);
    amplitude *= 0.47;
    p = mat2(1.6, 1.2, -1.2, 1.6) * p + 3.7;
  }
  return sum;
}

void main() {
  vec2 p = map_to_world(texel_centre());
  float inland = length((p - vec2(0.3, -3.6)) * vec2(1.15, 0.72)) - 2.2 + 1.3 * gradient_noise(p * 0.8 + 4.0);
  float range = 0.3 * smoothstep(-0.6, 1.0, inland) + 2.0 * smoothstep(0.2, 4.2, inland);
  float height = range * (0.12 + ridges(p * 0.42 + vec2(7.3, 2.6))) + 0.06 * min(inland, 0.0) - 0.04;
  imageStore(heights, ivec2(gl_GlobalInvocationID.xy), vec4(height));
}
