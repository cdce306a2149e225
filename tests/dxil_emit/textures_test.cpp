// Each way to read a texture, at the lowest shader model that has it.
#include <gmock/gmock.h>

#include "tests/support/emitted.h"

namespace dovetail::test {
namespace {

std::string sampling_2d(const std::string& code) {
  return sampling("fragment", "kind=texture_2d component_type=f32 components=4", "", code);
}

std::string comparing_2d(const std::string& code) {
  return sampling("fragment", "kind=texture_2d component_type=f32 components=4", "comparison", code);
}

TEST(EmitTexture, Bias) {
  const std::string code = "%r = sample_bias.f32 %t, %s, %f, %f, %f, _, -8, _, _, -99.0";
  expect_emitted(sampling_2d(code), {}, "i32 -8, i32 0, i32 undef, float -1.6");
}

TEST(EmitTexture, Level) {
  const std::string code = "%r = sample_level.f32 %t, %s, %f, %f, _, _, _, _, _, 1.0";
  expect_emitted(sampling_2d(code), {}, "i32 0, i32 0, i32 undef, float 1.0");
}

TEST(EmitTexture, Clamp) {
  const std::string code = "%r = sample_grad.f32 %t, %s, %f, %f, _, _, _, _, _, %f, %f, _, %f, %f, _, 1.0";
  expect_emitted(sampling_2d(code), {.features = kTiled}, "sampleGrad");
}

TEST(EmitTexture, VariableOffset) {
  const std::string code = "%r = sample.f32 %t, %s, %f, %f, _, _, %x, 0";
  expect_emitted(sampling_2d(code), {.model = 7, .features = kAdvancedTextures}, "dx.op.sample.f32");
}

TEST(EmitTexture, FarOffset) {
  const std::string code = "%r = sample.f32 %t, %s, %f, %f, _, _, 8, 0";
  expect_emitted(sampling_2d(code), {.model = 7}, "i32 8, i32 0");
}

TEST(EmitTexture, Gather) {
  const std::string code = "%r = gather.f32 %t, %s, %f, %f, _, _, %x, -32, 2";
  expect_emitted(sampling_2d(code), {}, "textureGather.f32");
}

TEST(EmitTexture, Residency) {
  const std::string code = R"(
      %r = sample.f32 %t, %s, %f, %f
      %code = extract @4, %r
      %ok = is_resident %code
      discard %ok)";
  expect_emitted(sampling_2d(code), {.features = kTiled}, "checkAccessFullyMapped");
}

TEST(EmitTexture, LevelQuery) {
  const std::string code = R"(
      %l = calculate_lod %t, %s, %f, %f, %f, true
      %r = sample.f32 %t, %s, %l, %f)";
  expect_emitted(sampling_2d(code), {}, "float undef, i1 true)");
}

TEST(EmitTexture, Compare) {
  const std::string code = "%r = sample_cmp %t, %s, %f, %f, _, _, _, _, _, %f";
  expect_emitted(comparing_2d(code), {}, "sampleCmp.f32");
}

TEST(EmitTexture, CompareAtZero) {
  const std::string code = "%r = sample_cmp_zero %t, %s, %f, %f, _, _, _, _, _, %f";
  expect_emitted(comparing_2d(code), {}, "LevelZero");
}

TEST(EmitTexture, CompareAtALevel) {
  const std::string code = "%r = sample_cmp_level %t, %s, %f, %f, _, _, _, _, _, %f, %f";
  expect_emitted(comparing_2d(code), {.model = 7, .features = kAdvancedTextures}, "sampleCmpLevel.");
}

TEST(EmitTexture, CompareWithABias) {
  const std::string code = "%r = sample_cmp_bias %t, %s, %f, %f, _, _, _, _, _, %f, 16.0";
  expect_emitted(comparing_2d(code), {.model = 8, .features = kCompareGradient}, "float 0x402FFAE");
}

TEST(EmitTexture, GatherAndCompare) {
  const std::string code = "%r = gather_cmp %t, %s, %f, %f, _, _, _, _, 0, %f";
  expect_emitted(comparing_2d(code), {}, "textureGatherCmp");
}

TEST(EmitTexture, Integers) {
  const std::string code = R"(
      %i = sample_level.i32 %t, %s, %f, %f, %f, %f, 1, _, _, 0.0
      %j = extract @0, %i
      %r = sample_position %j)";
  expect_emitted(sampling("fragment", "kind=texture_cube_array component_type=u32 components=4", "", code),
                 {.model = 7, .features = kAdvancedTextures}, "dx.op.sampleLevel.i32");
}

}  // namespace
}  // namespace dovetail::test
