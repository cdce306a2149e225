// What the translator does about the device: its subgroup size, its 16-bit operations and its workgroup memory.
#include <gmock/gmock.h>

#include <string>

#include "tests/support/translated.h"

namespace dovetail::test {
namespace {

constexpr const char* kWritesSubgroupSize = R"(
  #extension GL_KHR_shader_subgroup_basic : require
  layout(location = 0) out uint size;
  void main() { size = gl_SubgroupSize; })";

TEST(SubgroupSize, IsTheDevicesBeforeSpirv16) {
  expect_shader(translated(compile_glsl(ir::Stage::Fragment, kWritesSubgroupSize), {.subgroup_size = 64}), R"(
    store_output @0, 64
    return)");
}

TEST(SubgroupSize, VariesFromSpirv16) {
  const Spirv module = compile_glsl(ir::Stage::Fragment, kWritesSubgroupSize, {"--target-env", "spirv1.6"});
  EXPECT_EQ(count_live(translated(module, {.subgroup_size = 64}), ir::Op::WaveSize), 1);
}

TEST(SubgroupSize, IsRequiredOfAComputeShaderThatSeesItWhereTheModelAllows) {
  const Spirv module = compute_glsl(R"(
    #extension GL_KHR_shader_subgroup_basic : require
    void main() { a[0] = gl_SubgroupSize; })");
  EXPECT_EQ(translated(module, {.max_shader_model = 6, .subgroup_size = 32}).modes.wave_size, 32);
  EXPECT_EQ(translated(module, {.max_shader_model = 5, .subgroup_size = 32}).modes.wave_size, 0);
  EXPECT_EQ(translated(compute_glsl("void main() { a[0] = 1; }"), {.subgroup_size = 32}).modes.wave_size, 0);
}

ir::Shader with_shared_bytes(int count) {
  return translated(compute_glsl(R"(
    #extension GL_EXT_shader_explicit_arithmetic_types_int8 : require
    shared uint8_t tile[)" + std::to_string(count) +
                                 R"(];
    void main() { tile[i] = uint8_t(j); barrier(); a[0] = tile[j]; })"));
}

TEST(WorkgroupMemory, StoresBytesWithoutAtomicsWhereWordsFit) {
  EXPECT_EQ(count_live(with_shared_bytes(8000), ir::Op::ArrayAtomic), 0);
}

TEST(WorkgroupMemory, TakesNoMoreThanItsBytesWhereWordsDoNotFit) {
  EXPECT_EQ(with_shared_bytes(32768).arrays.back().length, 8192);
}

TEST(Capabilities, AreNamedEvenIfOurHeadersPredateThem) {
  Spirv module = compute_glsl("void main() {}");
  constexpr size_t kFirstCapability = 6;
  module[kFirstCapability] = 6022;
  EXPECT_THAT(translation_error(module), testing::HasSubstr("capability CooperativeMatrixKHR is not"));
}

TEST(Capabilities, AreRefusedWithEachExtensionOnce) {
  const Spirv twice = assemble(R"(
    OpCapability ShaderClockKHR
    OpExtension "SPV_KHR_shader_clock"
    OpExtension "SPV_KHR_shader_clock"
    OpMemoryModel Logical GLSL450)");
  EXPECT_THAT(translation_error(twice), testing::EndsWith("the module uses SPV_KHR_shader_clock"));
}

}  // namespace
}  // namespace dovetail::test
