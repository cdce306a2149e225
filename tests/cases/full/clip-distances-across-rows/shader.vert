// Guards: five clip and three cull distances, written with dynamic indices.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

out float gl_ClipDistance[5];
out float gl_CullDistance[3];
layout(location = 0) out vec4 shade;

void main() {
    gl_Position = place();
    for (int i = 0; i < 5; ++i) gl_ClipDistance[i] = 1.0 + pick(i).x;
    for (int i = 0; i < 3; ++i) gl_CullDistance[i] = 0.5;
    gl_ClipDistance[4 - gl_InstanceIndex] = corner().y - 0.23;
    gl_CullDistance[2] = gl_InstanceIndex == 1 && gl_VertexIndex < 3 ? -1.0 : 1.0;
    shade = pick(5);
}
