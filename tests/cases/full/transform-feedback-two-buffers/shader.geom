// Guards: a geometry stage fills two buffers while nothing is rasterised.
#version 460

layout(triangles) in;
layout(points, max_vertices = 2) out;
layout(location = 1) in vec4 tint[];
layout(location = 0, xfb_buffer = 0, xfb_offset = 0) out mat2 turn;
layout(location = 2, component = 1, xfb_buffer = 1, xfb_offset = 0) out vec2 pair;

void main() {
    for (int i = 0; i <= gl_PrimitiveIDIn; ++i) {
        turn = mat2(tint[i]);
        pair = tint[2].zw + i;
        EmitVertex();
    }
}
