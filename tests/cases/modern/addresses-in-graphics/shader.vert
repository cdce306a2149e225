// Guards: vertex pulling by address, and an address handed to the fragment stage.
#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_GOOGLE_include_directive : require
#include "vertex.glsl"

layout(buffer_reference, std430) readonly buffer Vertices { uvec4 v[]; };
layout(push_constant) uniform Push { Vertices both[2]; } p;
layout(location = 0) out vec4 shade;
layout(location = 1) flat out uvec2 address;

void main() {
    shade = vec4(p.both[gl_InstanceIndex].v[gl_VertexIndex]) / 4096.0;
    address = uvec2(p.both[1 - gl_InstanceIndex]);
    gl_Position = place();
}
