// Guards: every bit of a specialization constant arrives, alone, in composites and through operations.
#version 460
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(constant_id = 0) const int LEAST = 1;
layout(constant_id = 1) const int MOST = 1;
layout(constant_id = 2) const int MINUS = 1;
layout(constant_id = 3) const uint ONES = 1;
layout(constant_id = 4) const uint ZERO = 1;
layout(constant_id = 5) const float NEGATIVE_ZERO = 1;
layout(constant_id = 6) const float INFINITE = 1;
layout(constant_id = 7) const float NAN_WITH_PAYLOAD = 1;
layout(constant_id = 8) const float DENORMAL = 1;
layout(constant_id = 9) const bool ON = false;
layout(constant_id = 10) const bool OFF = true;
const ivec3 SIGNED = ivec3(LEAST, MOST, MINUS);
const ivec2 SWAPPED = SIGNED.zx;
const uvec4 TABLE = uvec4(ONES, ZERO, ONES >> 7, uint(MINUS) * 3u);

uint mixed(uint x) { return ON && !OFF ? x ^ ONES >> 1 : x; }

void test() {
    put(SIGNED + int(id));
    put(SWAPPED >> 3);
    put(TABLE[id & 3u]);
    put(floatBitsToUint(vec4(NEGATIVE_ZERO, INFINITE, NAN_WITH_PAYLOAD, DENORMAL)));
    put(mixed(number(0)) + mixed(number(1)));
    put(ZERO != 0u ? number(2) / ZERO : number(2) % ONES);
    put(u.v[ZERO + 3u][ZERO]);
    for (int i = MINUS; i < 0; ++i) put(i);
    switch (MINUS) {
        case -5: put(1); break;
        default: put(2);
    }
}
