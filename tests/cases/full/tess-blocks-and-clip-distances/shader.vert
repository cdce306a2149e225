// Guards: blocks, arrays and clip distances pass through both stages as plain data.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

out gl_PerVertex { vec4 gl_Position; float gl_PointSize; float gl_ClipDistance[2]; };
layout(location = 0) out Data { vec2 rows[2]; flat int tag; vec4 dead; } data;

void main() {
    gl_Position = place();
    gl_PointSize = 3.0 + pick(3).x;
    gl_ClipDistance = float[2](corner().x - 0.31, -1.0 - pick(2).x);
    data.rows = vec2[2](pick(0).xy, pick(0).zw);
    data.tag = gl_VertexIndex;
    data.dead = pick(1);
}
