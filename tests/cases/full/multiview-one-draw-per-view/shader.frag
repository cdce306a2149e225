#version 460
#extension GL_EXT_multiview : require

layout(set = 0, binding = 6, input_attachment_index = 0) uniform subpassInput earlier;
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;

void main() { color = shade + subpassLoad(earlier) + gl_ViewIndex; }
