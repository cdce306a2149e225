// Guards: subgroup operations on 8-, 16- and 64-bit values.
#version 460
#extension GL_KHR_shader_subgroup_arithmetic : require
#extension GL_KHR_shader_subgroup_shuffle : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_subgroup_extended_types_int8 : require
#extension GL_EXT_shader_subgroup_extended_types_int16 : require
#extension GL_EXT_shader_subgroup_extended_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

void test() {
    put(ivec3(subgroupAdd(uint8_t(bits(0))), subgroupMin(int8_t(bits(0))), subgroupExclusiveMax(int8_t(bits(1)))));
    put(ivec2(subgroupInclusiveAdd(uint16_t(bits(0))), subgroupMax(int16_t(bits(0)))));
    uint64_t x = packUint2x32(uvec2(bits(2), bits(3)));
    put(unpackUint2x32(subgroupAdd(x) ^ subgroupShuffleXor(x, 1)));
    put(unpackUint2x32(subgroupMin(int64_t(x))));
    put(float(subgroupInclusiveAdd(double(pick(4).x))));
}
