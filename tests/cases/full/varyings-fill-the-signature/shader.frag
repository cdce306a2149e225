#version 460

layout(location = 0) in vec4 many[28];
layout(location = 28) flat in ivec3 whole;
layout(location = 29) noperspective in vec3 screen;
layout(location = 0) out vec4 color;

void main() { color = many[int(gl_FragCoord.y) % 28] + vec4(screen + whole, many[27].w); }
