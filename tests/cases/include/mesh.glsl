// For mesh stages: each group draws a strip of triangles in a column of its own.
#include "inputs.glsl"

vec4 strip_position(uint column, uint vertex) {
    vec2 p = vec2(-0.97 + 0.49 * float(column & 3) + 0.45 * float(vertex & 1), -0.95 + 0.47 * float(vertex >> 1));
    return vec4(p, 0.5, 1.0) * (1.0 + 0.25 * float(vertex % 3));
}
