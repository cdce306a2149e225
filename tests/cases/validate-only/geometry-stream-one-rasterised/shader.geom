// Guards: the stream that the state names is the one that is drawn.
#version 460

layout(triangles) in;
layout(points, max_vertices = 6) out;
layout(location = 1) in vec4 tint[];
layout(stream = 1) out gl_PerVertex { vec4 gl_Position; };
layout(location = 0, stream = 1) out vec4 shade;
layout(location = 1, stream = 0, xfb_buffer = 0, xfb_offset = 0) out vec2 captured;

void main() {
    for (int i = 0; i < 3; ++i) {
        captured = tint[i].wz;
        EmitStreamVertex(0);
        if (i == 1) continue;
        gl_Position = vec4(vec2(3.5 + 4.0 * i, 5.5 + 9.0 * gl_PrimitiveIDIn) / 16.0 - 1.0, 0.5, 1.0);
        shade = tint[i];
        EmitStreamVertex(1);
    }
}
