#version 450
// Needs no tangent frame and no shadow, so two vertex attributes and the sun's buffer go too.

layout(set = 1, binding = 1) uniform sampler2D albedo;
layout(set = 1, binding = 2) uniform sampler2D detail;

layout(location = 0) in vec2 uv;
layout(location = 1) in vec2 detail_uv;
layout(location = 6) in float fog;
layout(location = 7) in float opacity;

layout(location = 0) out vec4 colour;

void main() {
  vec4 surface = texture(albedo, uv) * texture(detail, detail_uv);
  colour = vec4(mix(vec3(0.6, 0.7, 0.8), surface.rgb, fog), surface.a * opacity);
}
