// Guards: a geometry shader gets the last vertex of each triangle of a strip last, as OpenGL programs expect.
#version 460

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 2) in int numbers[];
layout(location = 0) out vec4 shade;
layout(location = 1) flat out vec2 constant;
layout(location = 2) flat out int number;

void main() {
    for (int i = 0; i < 3; ++i) {
        gl_Position = gl_in[i].gl_Position;
        shade = vec4(i);
        constant = vec2(numbers[0], numbers[1]);
        number = numbers[i];
        EmitVertex();
    }
}
