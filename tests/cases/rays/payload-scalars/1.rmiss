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
  mixed.small[1] += uint8_t(9);
  mixed.signed_half *= 3s;
}
