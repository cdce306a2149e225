// Guards: atomic subtraction, increment and decrement.
#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

spirv_instruction(id = 232) uint increment(spirv_by_reference uint at, uint scope, uint semantics);
spirv_instruction(id = 233) uint decrement(spirv_by_reference uint at, uint scope, uint semantics);
spirv_instruction(id = 235) uint subtract(spirv_by_reference uint at, uint scope, uint semantics, uint value);

void test() {
    put(increment(cells.w[id], 1u, 0u));
    put(subtract(cells.w[id], 1u, 0u, number(0)));
    put(decrement(cells.w[id], 1u, 0u));
    put(cells.w[id]);
}
