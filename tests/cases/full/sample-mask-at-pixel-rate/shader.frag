// Guards: the coverage that comes in, the mask that goes out, and centroid interpolation.
#version 460

layout(location = 0) centroid in vec2 uv;
layout(location = 0) out vec4 color;

void main() {
    color = vec4(uv, gl_SampleMaskIn[0], 1.0) * 1000.0;
    gl_SampleMask[0] = int(gl_FragCoord.x) | 1;
}
