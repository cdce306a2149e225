// Where a varying is replaced, merged or moved across an edge, and where it must stay.
#include <gmock/gmock.h>

#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using ::testing::ElementsAre;

// A vertex shader stores @a and @b, which a fragment shader has loaded as %a and %b and makes %out of.
struct Edge {
  std::string vertex_declarations{};
  std::string vertex_code = R"(
      %a = fneg %x
      %b = fabs %y
      store_output @a, %a
      store_output @b, %b)";
  std::string a_fields{};  // Of the fragment shader's inputs.
  std::string b_fields{};
  std::string fragment_declarations{};
  std::string fragment_code = "%out = fmax %a, %b";
  std::string modes{};  // Of both stages.
};

// Also checks that the picture stays the same, and that nothing is done at -O0.
Texts fates_on(const Edge& edge) {
  const std::string outputs = R"(
      output @a name="a"
      output @b location=1 name="b"
  )";
  const std::string inputs = "input @a " + edge.a_fields + "\ninput @b location=1 " + edge.b_fields + "\n";
  const std::string loads = R"(
      %a = load_input @a
      %b = load_input @b
  )";
  Texts stages = {vertex_with(outputs + edge.vertex_declarations, edge.vertex_code),
                  fragment_with(inputs + edge.fragment_declarations, loads + edge.fragment_code)};
  for (std::string& stage : stages) stage.insert(stage.find('\n', stage.find_first_not_of(" \n")), " " + edge.modes);
  const Linked linked(stages, {.report = true});
  EXPECT_EQ(linked.difference(), "");
  EXPECT_THAT(Linked(stages, {.optimise = false, .report = true}).fates(), ElementsAre("a kept", "b kept"));
  EXPECT_EQ(Linked(stages, {.stages_apart = true}).difference(), "");
  return linked.fates();
}

TEST(Forwarding, ForwardsAConstant) {
  Edge edge;
  edge.vertex_code = R"(
      store_output @a, 3.0
      store_output @b, %y)";
  EXPECT_THAT(fates_on(edge), ElementsAre("a constant", "b kept"));
}

TEST(Forwarding, MergesDuplicates) {
  Edge edge;
  edge.vertex_code = R"(
      store_output @a, %y
      store_output @b, %y)";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b merged"));
}

TEST(Forwarding, KeepsADuplicateInAnotherMode) {
  Edge edge;
  edge.vertex_code = R"(
      store_output @a, %y
      store_output @b, %y)";
  edge.a_fields = "interpolation=constant";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(Forwarding, ForwardsAUniform) {
  Edge edge;
  edge.vertex_declarations = "resource @u bytes=64";
  edge.vertex_code = R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      %a = fmul %u, 3.0
      %b = fabs %y
      store_output @a, %a
      store_output @b, %b)";
  edge.fragment_declarations = "resource @u bytes=64";
  EXPECT_THAT(fates_on(edge), ElementsAre("a uniform", "b kept"));
}

TEST(Forwarding, KeepsAUniformThatTheReaderCannotSee) {
  Edge edge;
  edge.vertex_declarations = "resource @u bytes=64";
  edge.vertex_code = R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      %a = fmul %u, 3.0
      %b = fabs %y
      store_output @a, %a
      store_output @b, %b)";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(Forwarding, KeepsACostlyUniform) {
  Edge edge;
  edge.vertex_declarations = "resource @u bytes=64";
  edge.vertex_code = R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      %1 = sin %u
      %2 = cos %1
      %3 = sin %2
      %4 = cos %3
      %5 = sin %4
      %6 = cos %5
      %a = sin %6
      %b = fabs %y
      store_output @a, %a
      store_output @b, %b)";
  edge.fragment_declarations = "resource @u bytes=64";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(Motion, KeepsASumOfInterpolatedInputs) {
  Edge edge;
  edge.fragment_code = "%out = fsub %a, %b";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(Motion, KeepsAnOffsetOrScaleThatAUniformHolds) {
  for (const std::string op : {"fadd", "fmul"}) {
    Edge edge{.vertex_declarations = "resource @u bytes=64", .fragment_declarations = "resource @u bytes=64"};
    edge.fragment_code = R"(
        %h = handle @u, 0
        %row = load_constants.f32 %h, 1
        %u = extract @2, %row
        %t = )" + op + R"( %a, %u
        %out = fmax %t, %b)";
    EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept")) << op;
  }
}

TEST(Motion, MovesAScaleOnlyIfItIsAPowerOfTwo) {
  Edge edge;
  edge.fragment_code = R"(
      %s = fmul %a, -4.0
      %t = fmul %b, 3.0
      %out = fmax %s, %t)";
  EXPECT_THAT(fates_on(edge), ElementsAre("a moved", "b kept", "(added) kept"));
}

TEST(Motion, KeepsTheDriverFromRegroupingWhatMoves) {
  const std::string vertex_code = R"(
      %a = fadd %x, 12582912.0
      store_output @a, %a)";
  const std::string fragment_code = R"(
      %a = load_input @a
      %out = fadd %a, -12582912.0)";
  const Linked linked(
      {vertex_with("output @a", vertex_code), fragment_with("input @a interpolation=constant", fragment_code)});
  EXPECT_THAT(live_text(linked[0]), testing::HasSubstr("-12582912.0 !precise"));
}

TEST(FastMathMotion, MovesASum) {
  Edge edge{.modes = "fast_math"};
  edge.fragment_code = "%out = fsub %a, %b";
  EXPECT_THAT(fates_on(edge), ElementsAre("a moved", "b moved", "(added) kept"));
}

TEST(FastMathMotion, MovesASumScaledByAUniform) {
  Edge edge{.modes = "fast_math"};
  edge.vertex_declarations = "resource @u bytes=64";
  edge.fragment_declarations = "resource @u bytes=64";
  edge.fragment_code = R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      %out = fmad %a, %u, %b)";
  EXPECT_THAT(fates_on(edge), ElementsAre("a moved", "b moved", "(added) kept"));
}

TEST(FastMathMotion, KeepsASumWhoseScaleTheWriterCannotSee) {
  Edge edge{.modes = "fast_math"};
  edge.fragment_declarations = "resource @u bytes=64";
  edge.fragment_code = R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      %out = fmad %a, %u, %b)";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(FastMathMotion, KeepsAQuotientByAUniform) {
  Edge edge{.modes = "fast_math"};
  edge.vertex_declarations = "resource @u bytes=64";
  edge.fragment_declarations = "resource @u bytes=64";
  edge.fragment_code = R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      %q = fdiv %a, %u
      %out = fmax %q, %b)";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(FastMathMotion, KeepsAScaleThatMayBeInfinite) {
  Edge edge{.modes = "fast_math"};
  edge.vertex_declarations = "resource @u bytes=64";
  edge.fragment_declarations = "resource @u bytes=64";
  edge.fragment_code = R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      %k = fdiv 1.0, %u
      %out = fmad %a, %k, %b)";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(FastMathMotion, KeepsAHugeScale) {
  Edge edge{.modes = "fast_math"};
  edge.fragment_code = "%out = fmad %a, 1e38, %b";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(FastMathMotion, KeepsWhatNeedsADescriptorThatOnlyABranchUses) {
  Edge edge{.modes = "fast_math"};
  edge.vertex_declarations = "resource @u bytes=64";
  edge.fragment_declarations = "resource @u bytes=64";
  edge.fragment_code = R"(
      %c = folt %b, 0.5
      %r = block
        if %c
          %h = handle @u, 0
          %row = load_constants.f32 %h, 1
          %u = extract @2, %row
          %t = fmul %a, %u
          exit %r
        end
        exit %r
      end
      %out = phi %t, %b)";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(FastMathMotion, KeepsAPreciseSum) {
  Edge edge{.modes = "fast_math"};
  edge.fragment_code = "%out = fsub %a, %b !precise";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(FastMathMotion, KeepsAProduct) {
  Edge edge{.modes = "fast_math"};
  edge.fragment_code = "%out = fmul %a, %b";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(FastMathMotion, KeepsAQuotient) {
  Edge edge{.modes = "fast_math"};
  edge.fragment_code = "%out = fdiv %a, %b";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(FastMathMotion, KeepsASumOfTwoModes) {
  Edge edge{.modes = "fast_math"};
  edge.a_fields = "interpolation=no_perspective";
  edge.fragment_code = "%out = fsub %a, %b";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(Forwarding, MovesAFlatProduct) {
  Edge edge;
  edge.a_fields = "interpolation=constant";
  edge.b_fields = "interpolation=constant";
  edge.fragment_code = "%out = fmul %a, %b";
  EXPECT_THAT(fates_on(edge), ElementsAre("a moved", "b moved", "(added) kept"));
}

TEST(FastMathMotion, KeepsWhatWouldNeedMoreScalars) {
  Edge edge{.modes = "fast_math"};
  edge.fragment_code = R"(
      %s = fsub %a, %b
      %m = fmax %a, %b
      %out = fmin %s, %m)";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(FastMathMotion, KeepsWhatIsAlsoEvaluatedElsewhere) {
  Edge edge{.modes = "fast_math"};
  edge.fragment_code = R"(
      %s = fsub %a, %b
      %c = eval_centroid @a
      %d = eval_centroid @b
      %m = fmax %c, %d
      %out = fmin %s, %m)";
  EXPECT_THAT(fates_on(edge), ElementsAre("a kept", "b kept"));
}

TEST(Forwarding, PropagatesAUniformWhereTheLayoutShowsIt) {
  const std::string vertex_declarations = R"(
      output @a
      resource @u bytes=64
  )";
  const std::string vertex_code = R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      store_output @a, %u)";
  const Texts stages = {vertex_with(vertex_declarations, vertex_code),
                        fragment_with("input @a", "%out = load_input @a")};
  const std::array slots = {linker::BindingSlot{.first = {3, 4}}};
  const Linked linked(stages, {.bindings = {.slots = slots}});
  const std::string expected = R"(
      %h = handle @0, 0
      %r = load_constants.f32 %h, 1
      %u = extract @2, %r
      store_output @0, %u
      return)";
  expect_shader(linked[1], expected);
  EXPECT_EQ(linked[1].resources.front().base_register, 4U);
}

TEST(Forwarding, TakesAFactAboutAGeometryShaderOnlyIfItHoldsAtEveryVertex) {
  const std::string geometry = R"(
      geometry input_primitive=triangles output_primitive=line_strip output_vertices=2
      input @v arrayed
      for # in 0123: output @p# built_in=position component=#
      output @a name="a"
      output @b component=1 name="b"
      output @c component=2 name="c"
      output @d component=3 name="d"
      %v = load_input @v, 0
      %w = load_input @v, 1
      store_output @a, 1.0
      store_output @b, %v
      store_output @c, %v
      store_output @d, %v
      for # in 0123: store_output @p#, %v
      emit_vertex 0
      store_output @a, 2.0
      store_output @b, %w
      store_output @c, %w
      store_output @d, %v
      for # in 0123: store_output @p#, %v
      emit_vertex 0
      return)";
  const std::string fragment_code = R"(
      for # in 0123: %i# = load_input @i#
      %out = dot2 %i0, %i1, %i2, %i3)";
  const std::string reader = fragment_with("for # in 0123: input @i# component=#", fragment_code);
  const Linked linked({vertex_with("output @v", "store_output @v, %x"), geometry, reader}, {.report = true});
  EXPECT_THAT(linked.fates(2), ElementsAre("a kept", "b kept", "c merged", "d kept"));
  EXPECT_EQ(linked.difference(), "");
}

}  // namespace
}  // namespace dovetail::test
