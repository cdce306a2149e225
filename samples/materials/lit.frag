#version 450
// Reads every varying. Linking still merges, folds and packs them into fewer rows.

layout(set = 0, binding = 2) uniform sampler2DShadow shadow_map;
layout(set = 1, binding = 1) uniform sampler2D albedo;
layout(set = 1, binding = 2) uniform sampler2D normal_map;
layout(push_constant) uniform Light { vec3 direction; } light;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec2 detail_uv;
layout(location = 2) in vec3 normal;
layout(location = 3) in vec3 tangent;
layout(location = 4) in vec3 bitangent;
layout(location = 5) in vec4 shadow_position;
layout(location = 6) in float fog;
layout(location = 7) in float opacity;

layout(location = 0) out vec4 colour;

void main() {
  vec3 bumped = normalize(mat3(tangent, bitangent, normal) * (texture(normal_map, detail_uv).xyz * 2.0 - 1.0));
  float sunlight = max(dot(bumped, light.direction), 0.0) * textureProj(shadow_map, shadow_position);
  vec4 surface = texture(albedo, uv);
  colour = vec4(mix(vec3(0.6, 0.7, 0.8), surface.rgb * (0.2 + sunlight), fog), surface.a * opacity);
}
