// Gives each of 256 invocations one pair of edge values. They pass through memory, so that nothing can fold them.
#define GROUP 64
#include "compute.glsl"

const uint kIntegers[16] = {0u, 1u, 2u, 3u, 7u, 31u, 32u, 255u, 0x8000u, 0x12345678u, 0x7fffffffu, 0x80000000u,
                            0x80000001u, 0xfffffff9u, 0xfffffffeu, 0xffffffffu};
const float kFloats[16] = {0.0, -0.0, 1.0, -1.0, 0.5, -0.5, 1.5, 2.5, -2.5, 0.3, -0.75, 0.999, 3.0, -7.25, 100.5, 1e-3};
// Zeros, infinities, NaN, the largest and smallest normal numbers, and the ends of exact integers.
const uint kSpecials[16] = {0u, 0x80000000u, 0x7f800000u, 0xff800000u, 0x7fc00000u, 0x7f7fffffu, 0xff7fffffu,
                            0x00800000u, 0x3f800000u, 0xbf800000u, 0x4b000001u, 0xcb000001u, 0x4b800000u, 0x3effffffu,
                            0x4effffffu, 0xcf000000u};

uint hidden(uint x) { return x ^ (cells.w[id] >> 12); }
uint first_integer() { return hidden(kIntegers[id & 15]); }
uint second_integer() { return hidden(kIntegers[id >> 4]); }
float first_float() { return uintBitsToFloat(hidden(floatBitsToUint(kFloats[id & 15]))); }
float second_float() { return uintBitsToFloat(hidden(floatBitsToUint(kFloats[id >> 4]))); }
float first_special() { return uintBitsToFloat(hidden(kSpecials[id & 15])); }
float second_special() { return uintBitsToFloat(hidden(kSpecials[id >> 4])); }
