#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_EXT_shader_16bit_storage : require

layout(location = 0) in f16vec3 narrow;
layout(location = 1) in float wide;
layout(location = 2) flat in u16vec2 ids;
layout(location = 0) out f16vec4 color;

void main() { color = f16vec4(narrow.zyx, wide + ids.x * ids.y); }
