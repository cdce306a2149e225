// Guards: points out, with a layer and a primitive id of the stage's own.
#version 460

layout(triangles) in;
layout(points, max_vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 shade;

void main() {
    for (int i = 0; i < 3; ++i) {
        gl_Position = gl_in[i].gl_Position * vec4(0.8, 0.8, 1.0, 1.0);
        gl_Layer = i;
        gl_PrimitiveID = 10 * gl_PrimitiveIDIn + i;
        shade = tint[i];
        EmitVertex();
    }
}
