// Guards: the size of a point is in the pixels of the viewport that it chooses.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_ARB_shader_viewport_layer_array : require
#include "vertex.glsl"

layout(location = 0) out vec4 shade;

void main() {
    gl_PointSize = 4.0;
    vec2 pixel = vec2(3.25 + 5.0 * gl_VertexIndex, 8.25 + 11.0 * gl_InstanceIndex);
    gl_Position = vec4(pixel / 16.0 - 1.0, 0.5, 1.0) * (1.0 + float(gl_VertexIndex & 1));
    shade = pick(1);
    gl_ViewportIndex = gl_InstanceIndex;
}
