#version 460

layout(location = 0) in vec4 unread;
layout(location = 5) in vec4 result;
layout(location = 0) out vec4 color;

void main() { color = result.wxzw; }
