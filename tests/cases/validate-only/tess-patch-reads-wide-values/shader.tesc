// Guards: values of 16 and 64 bits pass whole from the control-point function to the patch function.
#version 460
#extension GL_GOOGLE_include_directive : require
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_atomic_int64 : require
#include "inputs.glsl"

layout(vertices = 3) out;
layout(location = 1) in vec4 tint[];
layout(location = 0) out vec4 point[];
layout(set = 0, binding = 6, std430) buffer Wide { uint64_t longs[1024]; uint16_t shorts[1024]; };

void main() {
    uint cell = uint(tint[gl_InvocationID].x * 1000.0);
    uint64_t ticket = atomicAdd(longs[cell], 5ul);
    gl_out[gl_InvocationID].gl_Position = gl_in[gl_InvocationID].gl_Position;
    point[gl_InvocationID] = tint[gl_InvocationID] * float(uint(ticket) & 15u);
    gl_TessLevelOuter[gl_InvocationID] = float(1u + (uint(ticket >> 32) + 2u * uint(ticket)) % 5u);
    if (gl_InvocationID == 0) gl_TessLevelInner[0] = float(2u + uint(shorts[cell & ~1u]) % 5u);
}
