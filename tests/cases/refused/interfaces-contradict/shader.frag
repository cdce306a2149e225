// Guards: a float output cannot feed an integer input; the error names the location.
#version 460

layout(location = 1) flat in ivec4 tint;
layout(location = 0) out vec4 color;

void main() { color = vec4(tint); }
