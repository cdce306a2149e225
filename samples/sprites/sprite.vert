#version 450
// Each sprite names its own texture. With `--bindless`, all descriptors come from D3D12's heaps.

struct Sprite {
  vec2 corner;
  vec2 size;
  uint image;
};
layout(set = 0, binding = 0) readonly buffer Sprites { Sprite sprites[]; };

layout(location = 0) out vec2 uv;
layout(location = 1) flat out uint image;

void main() {
  Sprite sprite = sprites[gl_InstanceIndex];
  uv = vec2(gl_VertexIndex & 1, gl_VertexIndex >> 1);
  image = sprite.image;
  gl_Position = vec4(sprite.corner + uv * sprite.size, 0.0, 1.0);
}
