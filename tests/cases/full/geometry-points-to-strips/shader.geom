#version 460

layout(points) in;
layout(triangle_strip, max_vertices = 8) out;
layout(location = 0) in vec4 seed[];
layout(location = 0) out vec4 shade;
void quad(vec2 centre, int corners) {
    for (int i = 0; i < 4; ++i) {
        if (i == corners) return;
        gl_Position = vec4(centre + 0.21 * vec2(i & 1, i >> 1), 0.5, 1.0);
        shade = vec4(seed[0].zw, i, gl_PrimitiveIDIn);
        EmitVertex();
    }
    EndPrimitive();
}

void main() {
    quad(seed[0].xy * 1.7 - 0.95, 4);
    quad(seed[0].wz * 1.7 - 0.95, gl_PrimitiveIDIn);
}
