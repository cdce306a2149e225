#version 450
#extension GL_EXT_nonuniform_qualifier : require
layout(set = 1, binding = 0) uniform sampler2D images[];

layout(location = 0) in vec2 uv;
layout(location = 1) flat in uint image;

layout(location = 0) out vec4 colour;

void main() { colour = texture(images[nonuniformEXT(image)], uv); }
