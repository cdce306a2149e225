#version 460

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
in gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[3]; float gl_CullDistance[2]; } gl_in[];
out gl_PerVertex { vec4 gl_Position; };
layout(location = 0) out vec4 shade;

void main() {
    for (int i = 0; i < 3; ++i) {
        gl_Position = gl_in[i].gl_Position;
        shade = vec4(gl_in[i].gl_PointSize, gl_in[i].gl_ClipDistance[(i + gl_PrimitiveIDIn) % 3], gl_in[2].gl_CullDistance[0],
                gl_in[i].gl_CullDistance[1]);
        EmitVertex();
    }
}
