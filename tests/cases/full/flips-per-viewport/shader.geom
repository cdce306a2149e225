// Guards: each viewport has its own flips, applied at every vertex that a geometry stage emits.
#version 460

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 shade;

void main() {
    for (int i = 0; i < 3; ++i) {
        gl_ViewportIndex = gl_PrimitiveIDIn & 1;
        gl_Position = gl_in[i].gl_Position;
        shade = tint[i] + gl_Position;
        EmitVertex();
    }
}
