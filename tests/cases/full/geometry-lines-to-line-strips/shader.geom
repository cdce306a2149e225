// Guards: lines in, two strips out.
#version 460

layout(lines) in;
layout(line_strip, max_vertices = 6) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 shade;

void main() {
    for (int i = 0; i < 6; ++i) {
        gl_Position = gl_in[i & 1].gl_Position * vec4(1.0 - 0.13 * i, 1.0 - 0.07 * i, 1.0, 1.0);
        shade = tint[i & 1];
        EmitVertex();
        if (i == 2) EndPrimitive();
    }
}
