#version 450
layout(location = 0) noperspective in vec3 weights;
layout(location = 2) in float fade;

layout(location = 0) out vec4 colour;

void main() {
  vec3 pixels = weights / fwidth(weights);
  colour = vec4(vec3(1.0), fade * (1.0 - smoothstep(0.5, 1.5, min(pixels.x, min(pixels.y, pixels.z)))));
}
