// Guards: a full geometry shader still fits when its layer is added for each view.
#version 460

layout(points) in;
layout(points, max_vertices = 256) out;

void main() {
    for (int i = 0; i < 256; ++i) {
        vec2 pixel = vec2(i % 32, i / 32 * 4 + gl_PrimitiveIDIn % 3) + 0.5;
        gl_Position = vec4(pixel / 16.0 - 1.0, i / 256.0, 1.0);
        EmitVertex();
    }
}
