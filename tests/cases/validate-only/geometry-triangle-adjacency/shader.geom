// Guards: all six vertices of a triangle with adjacency.
#version 460

layout(triangles_adjacency) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 shade;

void main() {
    for (int i = 0; i < 3; ++i) {
        gl_Position = gl_in[i].gl_Position;
        shade = tint[5 - i];
        EmitVertex();
    }
}
