// Guards: carries, borrows and the high halves of products.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void test() {
    uvec2 a = uvec2(first_integer(), bits(0)), b = uvec2(second_integer(), bits(1)), high, low;
    put(uaddCarry(a, b, high));
    put(high);
    put(usubBorrow(a, b, high));
    put(high);
    umulExtended(a, b, high, low);
    put(uvec4(high, low));
    ivec2 signed_high, signed_low;
    imulExtended(ivec2(a), ivec2(b), signed_high, signed_low);
    put(ivec4(signed_high, signed_low));
}
