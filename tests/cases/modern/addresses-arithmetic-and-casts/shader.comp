// Guards: pointer arithmetic, and casts to and from 64-bit integers and pairs of words.
#version 460
#extension GL_EXT_buffer_reference2 : require
#extension GL_EXT_buffer_reference_uvec2 : require
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

layout(buffer_reference, buffer_reference_align = 4) buffer Word { uint value; };
layout(buffer_reference, buffer_reference_align = 16) buffer Vector { uvec4 value; };
layout(push_constant) uniform Push { Word first; uint64_t second; } p;

void test() {
    Word far = p.first + (1000 + id);
    put(uvec2(far.value, (far - 900).value));
    put(Vector(p.first)[id].value);
    put(Word(p.second + 4 * uint64_t(number(0))).value);
    uvec2 halves = uvec2(p.first);
    uint carry;
    halves.x = uaddCarry(halves.x, 8192 + 4 * id, carry);
    halves.y += carry;
    Word(halves).value = uint(uint64_t(far) - uint64_t(p.first));
    Word either = number(1) % 2 == 0 ? far : Word(p.second);
    put(uvec2(either.value, uint64_t(either) == p.second));
}
