// Passes quads.vert's triangles on, with levels that differ for each edge.
layout(vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 point[];

void main() {
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    point[gl_InvocationID] = tint[gl_InvocationID];
    gl_TessLevelOuter = float[4](1.3, 2.6, 3.4, 4.7);
    gl_TessLevelInner = float[2](3.2, 2.3);
}
