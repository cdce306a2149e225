// Guards: the pack and unpack instructions, with values that clamp.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "sweep.glsl"

void test() {
    vec4 v = vec4(first_float(), second_float(), pick(0).xy * 2.0 - 1.0) * 0.997;
    put(uvec4(packUnorm4x8(v), packSnorm4x8(v), packUnorm2x16(v.xz), packSnorm2x16(v.yw)));
    uint a = first_integer() ^ (second_integer() >> 8);
    put(unpackUnorm4x8(a));
    put(unpackSnorm4x8(a));
    put(vec4(unpackUnorm2x16(a), unpackSnorm2x16(a)));
    uint halves = (bits(1) & 0xbbffbbffu) | 0x04000400u;
    put(unpackHalf2x16(halves));
    put(packHalf2x16(unpackHalf2x16(halves).yx));
}
