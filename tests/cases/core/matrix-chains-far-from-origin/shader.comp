// Guards: matrix products keep their grouping in a chain, on either side of a vector and through a variable.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    float one = float((cells.w[id] >> 12) + 1u), zero = float(cells.w[id + 64] >> 12);  // Opaque to compilers.
    mat4 model = mat4(one), view = mat4(one), lens = mat4(2.0 * one);
    model[3].xyz = vec3(8388608.0 + zero);
    view[3].xyz = vec3(-8388608.0 * one);
    vec4 point = vec4(pick(1).xyz, 1);
    put(lens * view * model * point);
    put(point * (transpose(model) * transpose(view)));
    mat4 both = view * model;
    put(both * point + both[3]);
}
