// Guards: 64-bit atomics, loads and stores on an image.
#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_EXT_shader_image_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(set = 0, binding = 6, r64ui) uniform u64image2D image;

void test() {
    uint64_t x = packUint2x32(uvec2(bits(0), bits(1)));
    ivec2 at = ivec2(lane, gl_WorkGroupID.x);
    put(unpackUint2x32(imageAtomicMax(image, at, x)));
    imageAtomicAdd(image, at, x);
}
