#version 460
#extension GL_EXT_shader_explicit_arithmetic_types_int64 : require

layout(location = 0) flat in dvec3 three;
layout(location = 1, component = 2) flat in double one;
layout(location = 2) flat in u64vec2 numbers[2];
layout(location = 0) out uvec4 color;

void main() {
    int x = int(gl_FragCoord.x);
    color = uvec4(unpackDouble2x32(three[x % 3] + one), unpackUint2x32(numbers[x & 1].y));
}
