// Guards: values of every type that are set on some paths only, under hints to flatten and not to.
#version 460
#extension GL_EXT_control_flow_attributes : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    vec3 v = vec3(1.0);
    mat2 m = mat2(2.0);
    bool flag = false;
    uint n = number(0);
    [[flatten]] if (n % 2 == 0) {
        v.y = pick(1).x;
        [[dont_flatten]] if (n % 3 == 0) flag = true; else m[1] = pick(2).xy;
    } else if (n % 5 < 2) {
        v = v.zyx * pick(3).xyz;
        flag = n > 2000;
    }
    [[unroll]] for (int i = 0; i < 3; ++i) v[i] += float(i);
    [[dont_unroll]] for (int i = 0; i < 2; ++i) m[i] *= v.xy;
    put(vec4(v, flag));
    put(vec4(m));
}
