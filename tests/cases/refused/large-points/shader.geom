// Guards: D3D12 draws no point larger than a pixel.
#version 460

layout(triangles) in;
layout(points, max_vertices = 1) out;
layout(location = 0) out vec4 shade;

void main() {
    gl_Position = gl_in[0].gl_Position;
    gl_PointSize = 4.0;
    shade = vec4(1.0);
    EmitVertex();
}
