#version 450
layout(constant_id = 0) const bool kRain = false;  // With `--spec 0=true` the wetness stays.

layout(location = 0) in float altitude;
layout(location = 1) in float wetness;

layout(location = 0) out vec4 colour;

void main() {
  colour = vec4(mix(vec3(0.2, 0.4, 0.1), vec3(0.9), smoothstep(0.6, 0.7, altitude)), 1.0);
  if (kRain) colour.rgb *= 1.0 - 0.5 * wetness;
}
