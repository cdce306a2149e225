#version 460

layout(triangles) in;
in gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; } gl_in[];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[1]; };
layout(location = 0) in Point { mat2 m; vec4 dead; float size; } point[];
layout(location = 0) out vec4 shade;

void main() {
    int me = int(gl_TessCoord.y + 2.0 * gl_TessCoord.z + 0.5);
    gl_Position = gl_in[me].gl_Position;
    gl_ClipDistance[0] = gl_in[me].gl_ClipDistance[0];
    shade = vec4(point[me].m[me & 1], point[me].size, gl_in[me].gl_ClipDistance[1]);
}
