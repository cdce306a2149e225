#version 460
#extension GL_EXT_mesh_shader : require

layout(location = 0) perprimitiveEXT in vec2 face;
layout(location = 1) in vec2 soft;
layout(location = 3) perprimitiveEXT in float list[2];
layout(location = 0) out vec4 color;

void main() { color = vec4(face + soft, list[int(gl_FragCoord.x) & 1], gl_PrimitiveID + gl_Layer); }
