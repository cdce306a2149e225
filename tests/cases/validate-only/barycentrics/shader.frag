// Guards: both kinds of barycentrics, and an input read at each vertex.
#version 460
#extension GL_EXT_fragment_shader_barycentric : require

layout(location = 0) in vec2 uv;
layout(location = 1) pervertexEXT in vec4 tint[];
layout(location = 0) out vec4 color;

void main() {
    color = tint[0] * gl_BaryCoordEXT.x + tint[1] * gl_BaryCoordEXT.y + tint[int(gl_FragCoord.x) % 3];
    color.xyz += gl_BaryCoordNoPerspEXT * uv.x;
}
