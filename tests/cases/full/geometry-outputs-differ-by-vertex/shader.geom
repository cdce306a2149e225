// Guards: outputs that are constant or equal at one emit and not at the next.
#version 460

layout(triangles) in;
layout(triangle_strip, max_vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 shade;
out float gl_ClipDistance[1];
void emit(int i, vec4 value) {
    gl_Position = gl_in[i].gl_Position;
    gl_ClipDistance[0] = float(i) - 0.37;
    shade = value;
    EmitVertex();
}

void main() {
    emit(0, vec4(1.0, tint[0].xx, 0.5));
    emit(1, vec4(1.0, tint[1].xy, 0.5));
    emit(2, vec4(0.0, tint[2].yy, 0.5));
}
