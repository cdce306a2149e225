// Guards: a vertex stage chooses the layer and the viewport, whose flip is dynamic.
#version 460
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    gl_Layer = gl_InstanceIndex + gl_VertexIndex / 3;
    gl_ViewportIndex = gl_InstanceIndex;
    gl_Position = place();
    shade = pick(0);
}
