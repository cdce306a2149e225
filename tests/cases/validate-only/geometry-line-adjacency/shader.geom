// Guards: all four vertices of a line with adjacency.
#version 460

layout(lines_adjacency) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 shade;

void main() {
    for (int i = 0; i < 3; ++i) {
        gl_Position = gl_in[i].gl_Position;
        shade = tint[i + 1];
        EmitVertex();
    }
}
