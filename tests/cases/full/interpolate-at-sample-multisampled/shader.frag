// Guards: interpolation at a chosen sample, of an indexed component and a flat input.
#version 460

layout(location = 0) in vec2 uv;
layout(location = 1) flat in vec4 tint;
layout(location = 0) out vec4 color;

void main() {
    int x = int(gl_FragCoord.x);
    color.xy = 1000.0 * (interpolateAtSample(uv, x & 3) - uv);
    color.z = 100.0 * interpolateAtCentroid(uv[x & 1]);
    color.w = interpolateAtSample(tint, 1).z;
}
