// Guards: DenormFlushToZero reaches the shader's denormal mode.
#version 460
#extension GL_EXT_spirv_intrinsics : require
#extension GL_GOOGLE_include_directive : require
#include "compute.glsl"

spirv_execution_mode(extensions = ["SPV_KHR_float_controls"], capabilities = [4465], 4460, 32);

void test() { put(floatBitsToUint(pick(0).x * 1e-20 * uintBitsToFloat(0x1e000000u + cells.w[id]))); }
