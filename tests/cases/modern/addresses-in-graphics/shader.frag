#version 460
#extension GL_EXT_buffer_reference : require
#extension GL_EXT_buffer_reference_uvec2 : require

layout(buffer_reference, std430) readonly buffer Words { uint w[]; };
layout(location = 0) in vec4 shade;
layout(location = 1) flat in uvec2 address;
layout(location = 0) out vec4 color;

void main() { color = shade + float(Words(address).w[int(gl_FragCoord.x)] & 7); }
