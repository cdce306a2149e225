#version 460

layout(location = 0) in float soft;
layout(location = 1) flat in float hard;
layout(location = 2) noperspective in float screen;
layout(location = 3) flat in uint raw;
layout(location = 4) in vec2 uniform_value;
layout(location = 5) in float sometimes;
layout(location = 0) out vec4 color;

void main() { color = vec4(soft + uniform_value.y, hard + sometimes, screen, (raw >> 12) & 255u); }
