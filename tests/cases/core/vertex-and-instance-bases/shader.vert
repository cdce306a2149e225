// Guards: gl_VertexIndex and gl_InstanceIndex include the draw's bases.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) in vec4 own;
layout(location = 12) in vec4 instanced;
layout(location = 0) out vec4 shade;

void main() {
    shade = vec4(gl_VertexIndex, gl_InstanceIndex, own.x, instanced.y);
    gl_Position = place();
}
