// What devices and drivers need of a shader, and the validator does not ask for.
#include <gmock/gmock.h>

#include "tests/support/emitted.h"

namespace dovetail::test {
namespace {

using ::testing::ContainsRegex;
using ::testing::HasSubstr;
using ::testing::Not;

TEST(EmitForDrivers, ARoundTripThroughAHalfIsPrecise) {
  const auto unpacking = [](const std::string& source) {
    const dxil::Container container = emitted(computing("compute", source + R"(
        %wide = unpack_half %half
        %y = bitcast.i32 %wide)"));
    EXPECT_EQ(validator_problems(container.bytes), "");
    return disassemble_dxil(container.bytes);
  };
  EXPECT_THAT(unpacking("%half = pack_half %f"),
              ContainsRegex("legacyF16ToF32\\(i32 131, i32 %[0-9]+\\), !dx.precise"));
  EXPECT_THAT(unpacking("%dead = pack_half %f\n%half = lshr %x, 16"), Not(HasSubstr("dx.precise")));
}

TEST(EmitForDrivers, DerivativeGroupsPlaceQuadsFromShaderModel66) {
  const std::string swap = "%y = quad_swap %x, 1";
  expect_emitted(computing("compute workgroup_size=8,8 derivative_groups", swap), {.model = 6, .features = kWaves},
                 "quadOp");
  EXPECT_EQ(emitted(computing("compute workgroup_size=8,8", swap)).shader_model, 0U);
  EXPECT_EQ(emitted(computing("compute workgroup_size=8,8 derivative_groups", "%y = iadd %x, 1")).shader_model, 0U);
}

TEST(EmitForDrivers, Only64BitAtomicsOnRootDescriptorsNeedNoHeapFeature) {
  const auto atomic_on = [](const std::string& fields) {
    return computing("compute\nresource @u kind=raw_buffer resource_class=uav storage " + fields, R"(
        %u = handle @u, 0
        %a = atomic %u, 0, 0, _, _, 1:i64
        %y = trunc.i32 %a)");
  };
  expect_emitted(atomic_on(""), {.model = 6, .features = kInt64 | kHeapAtomic64}, "atomicBinOp.i64");
  EXPECT_EQ(emitted(atomic_on("in_root")).features, kInt64);
}

TEST(EmitForDrivers, ALoadOfANarrowTexelNeedsTheAdditionalFormats) {
  const auto load_from = [](const std::string& fields) {
    return computing("compute\nresource @u storage kind=typed_buffer component_type=u32 components=1 " + fields, R"(
        %u = handle @u, 0
        %r = load_texel.i32 %u, _, %x
        %y = extract @0, %r)");
  };
  expect_emitted(load_from("resource_class=uav format=other"), {.features = kTypedLoads}, "bufferLoad");
  EXPECT_EQ(emitted(load_from("resource_class=uav")).features, 0U);
  EXPECT_EQ(emitted(load_from("resource_class=srv format=other")).features, 0U);
}

TEST(EmitForDrivers, AComparisonWithABiasCountsWhereverItStands) {
  const std::string text = sampling("fragment", "kind=texture_2d component_type=f32 components=4", "comparison", R"(
      %first = sample_cmp_bias.f32 %t, %s, %f, %f, _, _, _, _, _, %f, %f
      %lit = extract @0, %first
      %r = sample_cmp.f32 %t, %s, %f, %f, _, _, _, _, _, %lit)");
  expect_emitted(text, {.model = 8, .features = kCompareGradient}, "sampleCmpBias");
}

// The two sides of an edge may differ in length and in their validator.
TEST(EmitForDrivers, AnElementIsSpelledAlikeInEverySignature) {
  std::string many;
  for (int row = 0; row < 20; ++row) {
    many += "input_element interpolation=constant row=" + std::to_string(row) +
            " semantic_index=" + std::to_string(row) + "\n";
  }
  for (const std::string& others : {std::string(), many}) {
    for (const uint32_t validator : {5U, 7U}) {
      const dxil::Container container = emitted("fragment\n" + others + R"(
          input_element interpolation=constant row=20 semantic_index=20
          input_element interpolation=constant row=20 column=1 semantic_index=21 type=u32
          return)",
                                                {.validator = validator});
      EXPECT_EQ(validator_problems(container.bytes), "");
      EXPECT_THAT(disassemble_dxil(container.bytes), HasSubstr("!\"Texcoord\", i8 5"));
    }
  }
}

}  // namespace
}  // namespace dovetail::test
