// Guards: captured outputs survive though unread or constant, around a gap, with the position unflipped.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(xfb_buffer = 0, xfb_stride = 48) out gl_PerVertex { layout(xfb_offset = 0) vec4 gl_Position; };
layout(location = 0) out vec4 shade;
layout(location = 1, xfb_buffer = 0, xfb_offset = 20) out vec3 unread;
layout(location = 2, xfb_buffer = 0, xfb_offset = 32) out float constant[2];
layout(location = 4, xfb_buffer = 0, xfb_offset = 40) flat out ivec2 ids;

void main() {
    gl_Position = place();
    shade = pick(0);
    unread = pick(1).xyz;
    constant = float[2](0.5, shade.x);
    ids = ivec2(gl_VertexIndex, gl_InstanceIndex);
}
