#version 460

in float gl_ClipDistance[5];
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;

void main() { color = shade + gl_ClipDistance[int(gl_FragCoord.x) % 5]; }
