/* The versions that spirv_to_dxil.h takes: the major number in the high 16 bits, and the minor in the low. */
#ifndef DXIL_VERSIONS_H
#define DXIL_VERSIONS_H

/* NOLINTBEGIN(readability-identifier-naming): these are Mesa's names. */
enum dxil_shader_model {
  SHADER_MODEL_6_0 = 0x60000,
  SHADER_MODEL_6_1 = 0x60001,
  SHADER_MODEL_6_2 = 0x60002,
  SHADER_MODEL_6_3 = 0x60003,
  SHADER_MODEL_6_4 = 0x60004,
  SHADER_MODEL_6_5 = 0x60005,
  SHADER_MODEL_6_6 = 0x60006,
  SHADER_MODEL_6_7 = 0x60007,
  SHADER_MODEL_6_8 = 0x60008
};

enum dxil_validator_version {
  NO_DXIL_VALIDATION = 0, /* The oldest container format that suits the shader. It is signed all the same. */
  DXIL_VALIDATOR_1_0 = 0x10000,
  DXIL_VALIDATOR_1_1 = 0x10001,
  DXIL_VALIDATOR_1_2 = 0x10002,
  DXIL_VALIDATOR_1_3 = 0x10003,
  DXIL_VALIDATOR_1_4 = 0x10004,
  DXIL_VALIDATOR_1_5 = 0x10005,
  DXIL_VALIDATOR_1_6 = 0x10006,
  DXIL_VALIDATOR_1_7 = 0x10007,
  DXIL_VALIDATOR_1_8 = 0x10008
};
/* NOLINTEND(readability-identifier-naming) */

#endif /* DXIL_VERSIONS_H */
