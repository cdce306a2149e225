// The registers that descriptors get.
#include <gmock/gmock.h>

#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

Texts places(const Linked& linked) {
  Texts texts;
  for (const ir::Resource& resource : linked[0].resources) {
    texts.push_back("tubs"[static_cast<size_t>(resource.resource_class)] + std::to_string(resource.base_register) +
                    " " + std::to_string(resource.space));
  }
  return texts;
}

TEST(Bindings, MoveOnlyWhatWouldOverlap) {
  const std::string compute = R"(
      compute
      resource resource_class=srv component_type=f32 components=4 kind=texture_2d count=4
      resource resource_class=srv component_type=f32 components=4 kind=texture_2d binding=3
      resource resource_class=srv component_type=f32 components=4 kind=texture_2d binding=4 count=0
      resource resource_class=srv component_type=f32 components=4 kind=texture_3d binding=3
      resource binding=1
      resource set=30
      resource kind=raw_buffer resource_class=uav storage read_only set=1 binding=2
      return)";
  const Texts stages = {compute};
  const Linked linked(stages);
  EXPECT_THAT(places(linked), ElementsAre("t0 32", "t3 0", "t4 0", "t0 33", "b1 0", "b0 34", "t2 1"));
  EXPECT_THAT(linked.result.notices,
              ElementsAre(HasSubstr("set 0, binding 0"), HasSubstr("more than one way"), HasSubstr("push constants")));
  EXPECT_EQ(places(Linked(stages, {.bindings = {.read_only_storage = linker::ReadOnlyStorage::Uav}})).back(), "u2 1");
}

TEST(Bindings, FollowTheLayoutOrSayWhatItLacks) {
  const std::string fragment_code = R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      %out = fabs %u)";
  const Texts stages = {fragment_with("resource @u bytes=64", fragment_code)};
  const auto error_with = [&](linker::BindingSlot slot) {
    return link_error(stages, {.bindings = {.slots = {&slot, 1}}});
  };
  EXPECT_EQ(error_with({}), "no error");
  EXPECT_THAT(error_with({.binding = 1}), HasSubstr("not in the layout"));
  EXPECT_THAT(error_with({.stages = ir::mask_of(ir::Stage::Vertex)}), HasSubstr("not visible"));
}

TEST(Bindings, ReachTheHeapThroughTheSetsTable) {
  const std::string fragment_declarations = R"(
      resource count=3
      resource @u binding=1 bytes=64)";
  const std::string fragment_code = R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      %out = fabs %u)";
  const Texts stages = {fragment_with(fragment_declarations, fragment_code)};
  const Linked linked(stages, {.bindings = {.bindless = true}});
  const std::string expected = R"(
      %table = handle @2, 0
      %entry = load_buffer.i32 %table, 24
      %index = extract @0, %entry
      %h = handle @1, %index
      %r = load_constants.f32 %h, 1
      %u = extract @2, %r
      %out = fabs %u
      store_output @0, %out
      return)";
  expect_shader(linked[0], expected);
  EXPECT_THAT(link_error(stages, {.max_shader_model = 5, .bindings = {.bindless = true}}), HasSubstr("6.6"));
}

TEST(Bindings, RefuseAReadPastThePushConstantsOfTheLayout) {
  const std::string vertex_declarations = R"(
      resource @u origin=push_constants bytes=48
      output @a
      output @dead location=1)";
  const std::string vertex_code = R"(
      %h = handle @u, 0
      %r = load_constants.f32 %h, 1
      %u = extract @1, %r
      %v = extract @3, %r
      store_output @a, %u
      store_output @dead, %v)";
  const Texts stages = {vertex_with(vertex_declarations, vertex_code),
                        fragment_with("input @a", "%out = load_input @a")};
  EXPECT_EQ(link_error(stages, {.bindings = {.push_constant_bytes = 24}}), "no error");
  EXPECT_THAT(link_error(stages, {.bindings = {.push_constant_bytes = 20}}),
              HasSubstr("reads push constants at byte 20, but the layout has only 20 bytes"));
}

}  // namespace
}  // namespace dovetail::test
