// Guards: bytes, halves and 64-bit values through addresses of small alignment.
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_8bit_storage : require
#extension GL_EXT_shader_16bit_storage : require
#extension GL_EXT_shader_atomic_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(buffer_reference, buffer_reference_align = 1) buffer Byte { uint8_t value; };
layout(buffer_reference, buffer_reference_align = 2) buffer Short { int16_t value; };
layout(buffer_reference, buffer_reference_align = 8) buffer Wide { uint64_t value; };
layout(push_constant) uniform Push { Byte bytes; } p;

void test() {
    p.bytes[id + 1].value += uint8_t(id);
    Short(p.bytes + 130)[id].value -= 300s;
    put(uint(atomicAdd(Wide(p.bytes + 512)[id].value, 0x1fffffffful) >> 32));
}
