// Guards: a loop over six input points, and an evaluation stage that reads only patch values.
#version 460

layout(vertices = 1) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) patch out vec4 corners[3];
layout(location = 3) patch out vec4 sum;

void main() {
    sum = vec4(0.0);
    for (int i = 0; i < gl_PatchVerticesIn; ++i) sum += tint[i] * float(i);
    for (int i = 0; i < 3; ++i) corners[i] = gl_in[i + 3 * gl_PrimitiveID].gl_Position;
    gl_TessLevelOuter = float[4](1, 1, 1, 1);
    gl_TessLevelInner[0] = 1.0;
}
