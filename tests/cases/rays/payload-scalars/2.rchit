#version 460
#extension GL_EXT_shader_explicit_arithmetic_types : require
#extension GL_GOOGLE_include_directive : require
#include "tracing.glsl"

struct Mixed {
  bool flag;
  uint8_t small[3];
  float16_t half_float;
  int16_t signed_half;
  uint64_t wide;
  mat2 matrix;
  float list[5];
};
layout(location = 0) rayPayloadInEXT Mixed mixed;

void main() {
  mixed.flag = !mixed.flag;
  mixed.small[gl_PrimitiveID * 2] = uint8_t(7);
  mixed.half_float += 1.0hf;
  mixed.wide += 3;
  mixed.matrix = transpose(mixed.matrix);
  mixed.list[gl_LaunchIDEXT.x % 5] += gl_HitTEXT;
}
