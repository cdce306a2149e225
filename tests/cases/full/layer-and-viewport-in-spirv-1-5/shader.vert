// Guards: the layer and the viewport under the capabilities that SPIR-V 1.5 gives them.
#version 460
#extension GL_ARB_shader_viewport_layer_array : require
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

void main() {
    gl_Layer = gl_VertexIndex / 3;
    gl_ViewportIndex = gl_InstanceIndex;
    gl_Position = place();
}
