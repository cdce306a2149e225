// Guards: outputs act as variables: read back, partly rewritten, and left by early returns.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    gl_Position = place();
    shade = pick(0);
    shade[gl_VertexIndex & 3] += gl_Position.w;
    gl_Position.y = -gl_Position.y;
    if (gl_InstanceIndex == 1) return;
    for (int i = 0; i < gl_VertexIndex; ++i) shade.xy += shade.yz * 0.25;
}
