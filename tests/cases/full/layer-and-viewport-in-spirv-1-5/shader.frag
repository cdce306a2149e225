#version 460

layout(location = 0) out vec4 color;

void main() { color = vec4(gl_Layer, gl_ViewportIndex, 0.0, 1.0); }
