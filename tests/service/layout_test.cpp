// Layouts and their root signatures.
#include <gmock/gmock.h>

#include <array>
#include <vector>

#include "tests/support/api.h"

namespace dovetail::test {
namespace {

using testing::ElementsAreArray;
using testing::HasSubstr;

TEST(Layout, PlacesEveryBindingAndCoversTheShaders) {
  using Bindings = std::vector<dovetail_binding_desc>;
  static const dovetail_static_sampler kSampler{0x15, 1, 1, 1, 0, 1, 1, 0, 0, 1000};
  const std::vector<std::pair<void (*)(Bindings&, dovetail_layout_desc&), Lines>> cases = {
      {[](Bindings&, dovetail_layout_desc&) {},
       {"b0,0 table 2+0", "t1,0 table 2+1", "s1,0 table 3+0", "b2,0 table 2+2", "t0,1 table 4+0", "u0,1 table 4+1",
        "b0,30 root 0+0", "b0,31 root 1+0"}},
      {[](Bindings& bindings, dovetail_layout_desc& desc) {
         bindings[3].count = 3;
         bindings[0].count = DOVETAIL_UNBOUNDED;
         desc.push_constant_register = {1, 9, 2};
       },
       {"b0,0 table 2+0", "t3,0 table 2+3", "s3,0 table 3+0", "b4,0 table 2+4", "t0,1 table 4+0", "u0,1 table 5+0",
        "b2,9 root 0+0", "b0,31 root 1+0"}},
      {[](Bindings& bindings, dovetail_layout_desc& desc) {
         bindings[3].root_descriptor = 1;
         bindings[2].static_sampler = &kSampler;
         bindings[0].first_register = {1, 7, 8};
         desc.read_only_storage = DOVETAIL_READ_ONLY_AS_UAV;
       },
       {"b0,0 root 2+0", "t1,0 table 3+0", "s1,0 static 0+0", "b2,0 table 3+1", "u8,7 table 4+0", "b0,30 root 0+0",
        "b0,31 root 1+0"}},
      {[](Bindings& bindings, dovetail_layout_desc& desc) {
         bindings[2].static_sampler = &kSampler;
         desc.bindless = 1;
       },
       {"b0,0 heap 2+0", "t1,0 heap 2+1", "s1,0 static 0+0", "b2,0 heap 2+2", "u0,1 heap 3+0", "b0,30 root 0+0",
        "b0,31 root 1+0", "t0,0 root 2+0", "t0,1 root 3+0"}},
  };
  for (const auto& [change, expected] : cases) {
    Bindings bindings = usual_bindings();
    dovetail_layout_desc desc{.push_constant_size = 16};
    change(bindings, desc);
    const Layout layout = make_layout(bindings, desc);
    ASSERT_NE(layout, nullptr);
    const dovetail_root_signature& root = *dovetail_layout_root_signature(layout.get());
    EXPECT_THAT(placements(root), ElementsAreArray(expected));
    Request request;
    request.desc.layout = layout.get();
    const Pipeline pipeline = request.create();
    expect_valid(pipeline);
    EXPECT_TRUE(pipeline->uses_layout_root_signature);
    EXPECT_EQ(text_of(pipeline->root_signature->data, pipeline->root_signature->size), text_of(root.data, root.size));
    if (has_validator()) {
      EXPECT_NE(coverage_problems(pipeline->shaders[1], *dovetail_layout_root_signature(make_layout({}).get())), "");
    }
  }
}

TEST(Layout, SerialisesAsD3D12Does) {
  const Layout layout = make_layout({{2, 5, DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE, 3, DOVETAIL_STAGE_FRAGMENT}}, {});
  const std::span part = root_part(*dovetail_layout_root_signature(layout.get()));
  const std::vector<uint32_t> expected = {2, 2,  24, 0, 92, 1,          // Version 1.1, two parameters, an input layout.
                                          1, 0,  48, 0, 5,  60,         // Constants for all, and a table for pixels.
                                          0, 31, 14,                    // The runtime data.
                                          1, 68, 0,  3, 5,  2,  3, 0};  // Three volatile SRVs at t5, space 2.
  EXPECT_EQ(words_of(text_of(part.data(), part.size())), expected);
}

TEST(Layout, StaysWithinSixtyFourWords) {
  const Layout large = make_layout(usual_bindings(), {.push_constant_size = 256});
  const dovetail_root_signature& root = *dovetail_layout_root_signature(large.get());
  EXPECT_EQ(root.parameters[0].type, DOVETAIL_PARAMETER_CBV);
  EXPECT_EQ(root.words, 2U + 14 + 3);

  std::vector<dovetail_binding_desc> sets;
  for (uint32_t set = 0; set < 50; ++set) sets.push_back({set, 1, DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE});
  EXPECT_EQ(dovetail_layout_root_signature(make_layout(sets, {}).get())->words, 64U);
  dovetail_error error;
  EXPECT_EQ(make_layout(sets, {.push_constant_size = 4}, &error), nullptr);
  EXPECT_EQ(error.kind, DOVETAIL_ERROR_OVER_LIMIT);
}

TEST(Layout, RefusesWhatCannotBeBound) {
  using Bindings = std::vector<dovetail_binding_desc>;
  const std::vector<std::pair<const char*, void (*)(Bindings&)>> cases = {
      {"binding 2 of the layout is given twice", [](Bindings& b) { b[3].binding = 2; }},
      {"overlap at register b2, space 0",
       [](Bindings& b) {
         b[3].first_register = {1, 0, 2};
       }},
      {"follows an unbounded array", [](Bindings& b) { b[3].count = DOVETAIL_UNBOUNDED; }},
      {"cannot be a root descriptor", [](Bindings& b) { b[2].root_descriptor = 1; }},
      {"unknown descriptor type", [](Bindings& b) { b[0].type = 77; }},
      {"is not in the layout", [](Bindings& b) { b.pop_back(); }},
      {"not visible to this stage", [](Bindings& b) { b[2].stages = DOVETAIL_STAGE_VERTEX; }},
      {"binding 1 as a sampler, but the layout has none",
       [](Bindings& b) { b[2].type = DOVETAIL_DESCRIPTOR_SAMPLED_IMAGE; }},
  };
  for (const auto& [message, spoil] : cases) {
    Bindings bindings = usual_bindings();
    spoil(bindings);
    Request request;
    const Layout layout = make_layout(bindings, {.push_constant_size = 16}, &request.error);
    request.desc.layout = layout.get();
    EXPECT_TRUE(!layout || !request.try_create());
    EXPECT_THAT(request.error.message, HasSubstr(message));
  }
}

TEST(Layout, GivesAnAliasASecondRangeOverTheSameDescriptor) {
  const Spirv aliased = compile_glsl(ir::Stage::Compute, R"(
    layout(binding = 0) uniform sampler2D flat_view;
    layout(binding = 0) uniform sampler3D solid_view;
    layout(binding = 1) buffer Out { vec4 sum; };
    void main() { sum = texelFetch(flat_view, ivec2(0), 0) + texelFetch(solid_view, ivec3(0), 0); })");
  const Layout layout =
      make_layout({{0, 0, DOVETAIL_DESCRIPTOR_COMBINED_IMAGE_SAMPLER}, {0, 1, DOVETAIL_DESCRIPTOR_STORAGE_BUFFER}});
  for (const dovetail_layout* given : std::array<const dovetail_layout*, 2>{layout.get(), nullptr}) {
    Request request({aliased});
    request.desc.layout = given;
    const Pipeline pipeline = request.create();
    expect_valid(pipeline);
    EXPECT_FALSE(pipeline->uses_layout_root_signature);
    EXPECT_EQ(pipeline->notice_count, 1U);
    EXPECT_NE(pipeline->resources[0].space, pipeline->resources[1].space);
    EXPECT_EQ(pipeline->resources[0].root_binding, pipeline->resources[1].root_binding);
  }
}

}  // namespace
}  // namespace dovetail::test
