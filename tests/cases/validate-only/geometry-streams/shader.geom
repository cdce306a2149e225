// Guards: two streams of points, each captured in a buffer of its own.
#version 460

layout(triangles) in;
layout(points, max_vertices = 6) out;
layout(location = 1) in vec4 tint[];
layout(location = 0, stream = 0, xfb_buffer = 0, xfb_offset = 0) out vec4 shade;
layout(location = 1, stream = 1, xfb_buffer = 1, xfb_offset = 0) out vec2 second;

void main() {
    for (int i = 0; i < 3; ++i) {
        second = tint[i].wz;
        EmitStreamVertex(1);
        EndStreamPrimitive(1);
        if (i == 1) continue;
        gl_Position = gl_in[i].gl_Position;
        shade = tint[i];
        EmitStreamVertex(0);
    }
}
