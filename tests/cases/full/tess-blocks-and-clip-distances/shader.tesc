#version 460

layout(vertices = 3) out;
in gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; } gl_in[];
out gl_PerVertex { vec4 gl_Position; float gl_ClipDistance[2]; } gl_out[];
layout(location = 0) in Data { vec2 rows[2]; flat int tag; vec4 dead; } data[];
layout(location = 0) out Point { mat2 m; vec4 dead; float size; } point[];

void main() {
    int me = gl_InvocationID;
    gl_out[gl_InvocationID].gl_Position = gl_in[me].gl_Position;
    gl_out[gl_InvocationID].gl_ClipDistance = gl_in[me].gl_ClipDistance;
    point[gl_InvocationID].m = mat2(data[me].rows[data[me].tag & 1], data[2 - me].rows[1]);
    point[gl_InvocationID].dead = data[me].dead;
    point[gl_InvocationID].size = gl_in[me].gl_PointSize;
    gl_TessLevelOuter[me] = 1.0;
    gl_TessLevelInner[0] = 1.0;
}
