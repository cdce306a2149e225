// Guards: captured outputs survive though unread or constant, and the position is captured unflipped.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(xfb_buffer = 0, xfb_stride = 64) out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; };
layout(location = 0) out vec4 shade;
layout(location = 1, xfb_buffer = 0, xfb_offset = 16) out vec4 unread;
layout(location = 2, xfb_buffer = 0, xfb_offset = 32) out vec4 constant;
layout(location = 3, xfb_buffer = 0, xfb_offset = 48) flat out ivec4 ids;

void main() {
    gl_Position = place();
    shade = pick(0);
    unread = pick(1);
    constant = vec4(0.5, 1.5, 2.5, 3.5);
    ids = ivec4(gl_VertexIndex, gl_InstanceIndex, 7, 9);
}
