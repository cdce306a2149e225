// Guards: a divisor or logarithm's operand that folds to zero or infinity in a branch never taken.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(constant_id = 0) const uint kZero = 0;

void test() {
    uint zero = kZero, x = number(0), table[2] = {x, id};
    if (x > 5000) {
        put(uvec3(x / zero, int(x) % int(zero), table[zero + 7]));
        put(vec2(log2(1.0 / float(zero)), asin(1.0 / float(zero))));
    }
    put(x);
}
