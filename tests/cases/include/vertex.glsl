// Two triangles for each instance; the instances sit side by side and w differs at each corner.
#include "inputs.glsl"

vec2 corner() {
    int k = (0x312210 >> (4 * (gl_VertexIndex % 6))) & 3;
    return vec2(k & 1, k >> 1);
}

vec4 place() {
    vec2 c = corner();
    vec2 p = vec2(-0.971 + 0.987 * float(gl_InstanceIndex & 1) + 0.953 * c.x, -0.963 + 1.817 * c.y);
    return vec4(p, 0.2 + 0.4 * c.x + 0.3 * c.y, 1.0) * (1.0 + 0.5 * c.x + 0.75 * c.y);
}

// A value in 0..1 that differs for every n, vertex and instance.
vec4 pick(int n) { return u.v[(12 * n + 6 * gl_InstanceIndex + gl_VertexIndex) & 255]; }
