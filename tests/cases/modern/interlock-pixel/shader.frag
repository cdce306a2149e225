#version 460
#extension GL_ARB_fragment_shader_interlock : require

layout(pixel_interlock_ordered) in;
layout(set = 0, binding = 1, std430) coherent buffer Cells { uint w[]; } cells;
layout(set = 0, binding = 6, r32ui) coherent uniform uimage2D image;
layout(location = 0) in vec4 shade;
layout(location = 0) out vec4 color;

void main() {
    ivec2 at = ivec2(gl_FragCoord.xy);
    uint factor = uint(shade.x + 0.5);
    beginInvocationInterlockARB();
    cells.w[at.x + 32 * at.y] = cells.w[at.x + 32 * at.y] * factor + 1;
    if (at.x < 16 && at.y < 8) imageStore(image, at, imageLoad(image, at) * factor + 1);
    endInvocationInterlockARB();
    color = shade;
}
