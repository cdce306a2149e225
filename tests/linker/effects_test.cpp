// Where an operation's effects forbid the linker to move, duplicate or drop it.
#include <gmock/gmock.h>

#include "linker/reshape/hull.h"
#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

ir::Shader hull_of(const std::string& code) {
  ir::Shader shader = parse(R"(
      tess-ctrl output_vertices=3
      output @v type=i32 arrayed
      output @p type=i32 rate=patch location=1
      resource @buf kind=raw_buffer resource_class=uav storage
      %id = control_point_id
      %h = handle @buf, 0
  )" + code + "\nreturn");
  linker::split_hull(shader, {.watch = {.verify = true}});
  return shader;
}

TEST(HullEffects, NeverRunsAVolatileLoadInBothFunctions) {
  const std::string code = R"(
      %t = load_buffer.i32 %h, 0 !volatile
      %x = extract @0, %t
      store_output @v, %x, %id
      store_output @p, %x)";
  EXPECT_THAT(error_of([&] { hull_of(code); }), HasSubstr("cannot share such a result"));
}

TEST(HullEffects, KeepsTheFenceBetweenCoherentLoads) {
  const ir::Shader shader = hull_of(R"(
      %t = load_buffer.i32 %h, 0 !coherent
      %flag = extract @0, %t
      barrier 2
      %u = load_buffer.i32 %h, 16 !coherent
      %data = extract @0, %u
      %x = imul %flag, %data
      store_output @v, %x, %id)");
  EXPECT_EQ(count_live(shader, ir::Op::Barrier), 1U);
}

TEST(HullEffects, NeverAsksTwoDifferentWavesTheSameQuestion) {
  const std::string code = R"(
      %x = wave_lane
      store_output @v, %x, %id
      store_output @p, %x)";
  EXPECT_THAT(error_of([&] { hull_of(code); }), HasSubstr("shares its result with the patch outputs"));
}

// The geometry shader emits a vertex without @a, and one with it after `guard`.
Texts fates_after_guard(const std::string& guard) {
  const std::string geometry = R"(
      geometry input_primitive=points output_primitive=points output_vertices=2
      input @x arrayed
      output @a name="a"
      resource @u bytes=64
      emit_vertex 0
      %x = load_input @x, 0
      %c = folt %x, 0.0
  )" + guard + R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      store_output @a, %u
      emit_vertex 0
      return)";
  return Linked({geometry, fragment_with("input @a\nresource @u bytes=64", "%out = load_input @a")}, {.report = true})
      .fates();
}

TEST(ForwardingEffects, KeepsAUniformWhoseDescriptorOnlySomePathsUse) {
  EXPECT_THAT(fates_after_guard(""), ElementsAre("a uniform"));
  EXPECT_THAT(fates_after_guard("if %c\nreturn\nend"), ElementsAre("a kept"));
}

TEST(MotionEffects, KeepsWhatNeedsADescriptorThatAnEarlyReturnSkips) {
  const auto fates = [](const std::string& leave) {
    const std::string code = R"(
        %c = folt %b, 0.5
        %r = block
          if %c
            discard true
            )" + leave + R"(
          end
          exit %r
        end
        %h = handle @u, 0
        %row = load_constants.f32 %h, 1
        %u = extract @2, %row
        %out = fmul %a, %u)";
    const std::string vertex =
        vertex_with("output @a name=\"a\"\noutput @b location=1 name=\"b\"\nresource @u bytes=64",
                    "store_output @a, %x\nstore_output @b, %y");
    const std::string fragment =
        fragment_with("input @a interpolation=constant\ninput @b location=1\nresource @u bytes=64",
                      "%a = load_input @a\n%b = load_input @b" + code);
    return Linked({vertex, fragment}, {.flatten_limit = 0, .report = true}).fates();
  };
  EXPECT_THAT(fates("exit %r"), ElementsAre("a moved", "b kept", "(added) kept"));
  EXPECT_THAT(fates("store_output @out, 0.0\nreturn"), ElementsAre("a kept", "b kept"));
}

TEST(MotionEffects, KeepsWhatNeedsAGuardedRowOfARootDescriptor) {
  const auto fate_of_a = [](bool in_root) {
    const std::string vertex =
        vertex_with("output @a name=\"a\"\noutput @b location=1 name=\"b\"\nresource @u bytes=64",
                    "store_output @a, %x\nstore_output @b, %y");
    const std::string fragment =
        fragment_with("input @a interpolation=constant\ninput @b location=1\nresource @u bytes=64", R"(
        %a = load_input @a
        %b = load_input @b
        %h = handle @u, 0
        %first = load_constants.f32 %h, 0
        %limit = extract @0, %first
        %r = block !dont_flatten
          %c = folt %b, %limit
          if %c
            %last = load_constants.f32 %h, 3
            %u = extract @2, %last
            %t = fmul %a, %u
            exit %r
          end
          exit %r
        end
        %out = phi %t, %b)");
    const std::array slots = {linker::BindingSlot{.in_root = in_root}};
    return Linked({vertex, fragment}, {.report = true, .bindings = {.slots = slots}}).fates().at(0);
  };
  EXPECT_EQ(fate_of_a(false), "a moved");
  EXPECT_EQ(fate_of_a(true), "a kept");
}

}  // namespace
}  // namespace dovetail::test
