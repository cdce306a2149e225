#version 460

layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;

void main() {
    color = shade;
    color.zw = color.xy * color.wz;
    if (gl_FragCoord.y > 20.0) return;
    color[int(gl_FragCoord.x) & 3] = -color.x;
}
