// A root signature is refused exactly where the device's resource binding tier cannot bind it.
#include "tests/support/api.h"

namespace dovetail::test {
namespace {

using ::testing::HasSubstr;

// The error for the usual pipeline, whose layout has more bindings that no shader uses.
std::string tier_error(uint32_t tier, const std::vector<dovetail_binding_desc>& more, uint64_t missing_features = 0) {
  std::vector<dovetail_binding_desc> bindings = usual_bindings();
  bindings.insert(bindings.end(), more.begin(), more.end());
  const Layout layout = make_layout(bindings);
  Request request;
  request.desc.layout = layout.get();
  request.desc.device = {.missing_features = missing_features, .binding_tier = tier};
  return request.try_create() ? "" : request.error.message;
}

TEST(BindingTier, EachLimitIsExact) {
  struct Limit {
    dovetail_descriptor_type type;
    uint32_t room;  // Beside the usual bindings.
    uint32_t highest_tier;
    const char* message;
  };
  for (const Limit& limit : {Limit{DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER, 12, 2, "has 15 CBVs for one stage"},
                             Limit{DOVETAIL_DESCRIPTOR_STORAGE_IMAGE, 63, 2, "has 65 UAVs"},
                             Limit{DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE, 126, 1, "has 129 SRVs for one stage"},
                             Limit{DOVETAIL_DESCRIPTOR_SAMPLER, 15, 1, "has 17 samplers for one stage"}}) {
    for (uint32_t tier = 1; tier <= limit.highest_tier; ++tier) {
      EXPECT_EQ(tier_error(tier, {{2, 0, limit.type, limit.room}}), "");
      EXPECT_THAT(tier_error(tier, {{2, 0, limit.type, limit.room + 1}}), HasSubstr(limit.message));
      EXPECT_THAT(tier_error(tier, {{2, 0, limit.type, DOVETAIL_UNBOUNDED}}), HasSubstr("an unbounded array"));
    }
    for (const uint32_t tier : {0U, limit.highest_tier + 1}) {
      EXPECT_EQ(tier_error(tier, {{2, 0, limit.type, DOVETAIL_UNBOUNDED}}), "");
    }
  }
}

TEST(BindingTier, OnlyUavsAddUpAcrossStages) {
  const auto in_each_stage = [](dovetail_descriptor_type type, uint32_t count) {
    return tier_error(2, {{2, 0, type, count, DOVETAIL_STAGE_VERTEX}, {3, 0, type, count, DOVETAIL_STAGE_FRAGMENT}});
  };
  EXPECT_EQ(in_each_stage(DOVETAIL_DESCRIPTOR_UNIFORM_BUFFER, 12), "");
  EXPECT_THAT(in_each_stage(DOVETAIL_DESCRIPTOR_STORAGE_IMAGE, 32), HasSubstr("65 UAVs"));
}

TEST(BindingTier, FeatureLevel11HasEightUavs) {
  constexpr uint64_t kSixtyFourUavs = 0x8;
  EXPECT_EQ(tier_error(1, {{2, 0, DOVETAIL_DESCRIPTOR_STORAGE_IMAGE, 7}}, kSixtyFourUavs), "");
  EXPECT_THAT(tier_error(1, {{2, 0, DOVETAIL_DESCRIPTOR_STORAGE_IMAGE, 8}}, kSixtyFourUavs), HasSubstr("at most 8"));
}

TEST(BindingTier, WithoutALayoutTheShadersDecide) {
  const Spirv shader = compile_glsl(ir::Stage::Compute, R"(
      layout(binding = 0) uniform sampler2D images[17];
      layout(set = 1, binding = 0) buffer B { vec4 colour; };
      void main() { colour = textureLod(images[gl_WorkGroupID.x], vec2(0), 0); })");
  Request request({shader});
  request.desc.device.binding_tier = 2;
  EXPECT_TRUE(request.try_create());
  request.desc.device.binding_tier = 1;
  EXPECT_FALSE(request.try_create());
  EXPECT_EQ(request.error.kind, DOVETAIL_ERROR_UNSUPPORTED);
}

}  // namespace
}  // namespace dovetail::test
