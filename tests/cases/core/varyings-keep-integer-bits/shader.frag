#version 460

layout(location = 0) flat in uint not_a_number;
layout(location = 1) flat in int tiny;
layout(location = 2) flat in float real;
layout(location = 0) out uvec4 color;

void main() { color = uvec4(not_a_number, tiny, floatBitsToUint(real), gl_PrimitiveID); }
