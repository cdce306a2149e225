// Guards: a geometry shader still fits when each of its points becomes four vertices, and stores only once.
#version 460

layout(points) in;
layout(points, max_vertices = 64) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 shade;
layout(binding = 1) buffer Marks { int marks[]; };

void main() {
    marks[gl_PrimitiveIDIn] = 7;
    for (int i = 0; i < 64; ++i) {
        vec2 pixel = vec2(i % 8, i / 8) * 3.5 + 3.25;
        gl_Position = vec4(pixel / 16.0 - 1.0, 0.5, 1.0);
        gl_PointSize = 2.0 + i % 3;
        shade = tint[0] + i;
        EmitVertex();
    }
}
