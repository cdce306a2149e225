#version 460

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 0) in vec4 shade[];
layout(location = 3) in vec4 dead[];
layout(location = 0) out vec4 unread;
layout(location = 5) out vec4 result;

void main() {
    for (int i = 0; i < 3; ++i) {
        gl_Position = 0.8 * gl_in[i].gl_Position + 0.2 * gl_in[(i + 1) % 3].gl_Position;
        unread = dead[i];
        result = shade[i];
        EmitVertex();
    }
}
