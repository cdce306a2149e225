// Guards: unordered interlock at sample rate.
#version 460
#extension GL_ARB_fragment_shader_interlock : require

layout(sample_interlock_unordered) in;
layout(set = 0, binding = 1, std430) coherent buffer Cells { uint w[]; } cells;
layout(location = 0) out vec4 color;

void main() {
    int at = 4 * (int(gl_FragCoord.x) + 32 * int(gl_FragCoord.y)) + gl_SampleID;
    beginInvocationInterlockARB();
    cells.w[at] += 3;
    endInvocationInterlockARB();
    color = vec4(1.0);
}
