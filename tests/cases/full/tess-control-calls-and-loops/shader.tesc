// Guards: functions that read inputs and write outputs, called in a loop before a barrier.
#version 460

layout(vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 point[];
vec4 total = vec4(0.0);
float edge_level(int edge) {
    return 1.0 + 3.0 * distance(point[(edge + 1) % 3].xy, point[(edge + 2) % 3].xy);
}

void accumulate(int from) {
    total += tint[from];
    point[gl_InvocationID] = total;
}

void main() {
    for (int i = 0; i <= gl_InvocationID; ++i) accumulate(i);
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    barrier();
    if (gl_InvocationID != 1) return;
    for (int edge = 0; edge < 3; ++edge) gl_TessLevelOuter[edge] = edge_level(edge);
    gl_TessLevelInner[0] = 1.0 + total.x;
}
