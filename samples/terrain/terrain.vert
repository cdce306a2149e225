#version 450
// The fragment shader ignores the wetness. That carries back through all four stages, to the vertex attribute here.

layout(location = 0) in vec2 in_ground;
layout(location = 1) in float in_rainfall;

layout(location = 0) out vec2 ground;
layout(location = 1) out float rainfall;

void main() {
  ground = in_ground;
  rainfall = smoothstep(0.2, 0.8, in_rainfall);
}
