// Guards: shader model 6.8 supplies the draw's bases.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    shade = vec4(gl_BaseVertex, gl_BaseInstance, gl_InstanceIndex, gl_VertexIndex);
    gl_Position = place();
}
