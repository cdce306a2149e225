// Primitives that D3D12 cannot draw as they are: when a geometry shader steps in, and when it must not or cannot.
#include <gmock/gmock.h>

#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using linker::Topology;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;

Texts passing(const std::string& output_fields, const std::string& input_fields) {
  return {vertex_with("output @a " + output_fields, "store_output @a, %x"),
          fragment_with("input @a " + input_fields, "%out = load_input @a")};
}

linker::Options last_vertex(Topology topology) {
  return {.watch = {.verify = true}, .state = {.topology = topology, .last_vertex_provokes = true}};
}

TEST(LastVertex, AddsAStageOnlyForFlatInputsOfLinesOrTriangles) {
  const Texts flat = passing("", "interpolation=constant");
  EXPECT_EQ(Linked(flat, last_vertex(Topology::LineList)).result.stages.size(), 3U);
  EXPECT_EQ(Linked(flat, {.state = {.point_topology = true, .last_vertex_provokes = true}}).result.stages.size(), 2U);
  EXPECT_EQ(Linked(passing("", ""), last_vertex(Topology::TriangleList)).result.stages.size(), 2U);
}

TEST(LastVertex, TakesTheLastOfThePrimitiveItselfAmongItsNeighbours) {
  for (const auto& [topology, vertex] : {std::pair{Topology::LineStripAdjacency, "2"},
                                         {Topology::TriangleListAdjacency, "4"},
                                         {Topology::TriangleFan, "1"}}) {
    const Linked linked(passing("", "interpolation=constant"), last_vertex(topology));
    const std::string text = live_text(linked[1]);
    const size_t store = text.find("store_output @4, ") + 17;
    const std::string value = text.substr(store, text.find('\n', store) - store);
    EXPECT_THAT(text, HasSubstr(value + " = load_input @4, " + vertex + "\n"));
  }
}

TEST(LastVertex, GivesThePrimitiveItsShadingRate) {
  const Texts stages = {vertex_with("output @rate built_in=shading_rate type=i32 declared_float=false",
                                    "%n = ftou.i32 %x\nstore_output @rate, %n"),
                        fragment_with("input @a", "%out = load_input @a")};
  const Linked linked(stages, last_vertex(Topology::TriangleList));
  ASSERT_EQ(linked.result.stages.size(), 3U);
  const std::string text = live_text(linked[1]);
  EXPECT_THAT(text, HasSubstr("load_input @4, 2\n"));
  EXPECT_THAT(text, testing::Not(HasSubstr("load_input @4, 0\n")));
}

TEST(LastVertex, TurnsTheCornersOfStripsAndFansForBarycentrics) {
  const Texts stages = {vertex_with("", ""), fragment_with("input @b built_in=bary_coord", "%out = load_input @b")};
  EXPECT_EQ(Linked(stages, last_vertex(Topology::TriangleStrip)).result.stages.size(), 3U);
  EXPECT_EQ(Linked(stages, last_vertex(Topology::TriangleFan)).result.stages.size(), 3U);
  const Linked list(stages, last_vertex(Topology::TriangleList));
  EXPECT_EQ(list.result.stages.size(), 2U);
  EXPECT_NE(list.result.state_dependences & linker::kOnTopology, 0U);
}

TEST(LastVertex, CapturesApartOnlyIfTheCopiesMayNotFit) {
  const auto captures_apart = [](int locations) {
    std::string outputs;
    std::string inputs;
    for (int i = 0; i < 4 * locations; ++i) {
      const std::string place =
          " @v" + std::to_string(i) + " location=" + std::to_string(i / 4) + " component=" + std::to_string(i % 4);
      outputs += "output" + place + " capture_buffer=0 capture_offset=" + std::to_string(4 * i) + "\n";
      inputs += "input" + place + " interpolation=constant\n";
    }
    linker::Options options = last_vertex(Topology::TriangleList);
    options.state.can_capture_apart = true;
    return Linked({vertex_with(outputs, "store_output @v0, %x"), fragment_with(inputs, "%out = load_input @v0")},
                  options)
        .result.captures_apart;
  };
  EXPECT_FALSE(captures_apart(12));
  EXPECT_TRUE(captures_apart(13));
}

TEST(LastVertex, RefusesWhatItCannotKnow) {
  const Texts flat = passing("", "interpolation=constant");
  EXPECT_THAT(link_error(flat, last_vertex(Topology::Unknown)), HasSubstr("needs the topology"));
  linker::Options options = last_vertex(Topology::TriangleStrip);
  options.state.primitive_restart = true;
  EXPECT_THAT(link_error(flat, options), HasSubstr("draw it as a list"));
  options.state.topology = Topology::LineStrip;
  EXPECT_EQ(link_error(flat, options), "no error");
}

Texts captured_points(const std::string& code) {
  return {vertex_with(R"(
      output @size built_in=point_size
      output @a capture_buffer=0
      resource @buf kind=raw_buffer resource_class=uav storage)",
                      "store_output @size, 8.0\nstore_output @a, %x\n" + code)};
}

TEST(CapturingApart, NeedsTheCallersConsent) {
  linker::Options options{.state = {.point_topology = true, .large_points = linker::LargePoints::Expand}};
  EXPECT_THAT(link_error(captured_points(""), options), HasSubstr("can_capture_apart"));
  options.state.can_capture_apart = true;
  const Linked drawing(captured_points(""), options);
  EXPECT_TRUE(drawing.result.captures_apart);
  EXPECT_THAT(drawing.result.stream_outputs, IsEmpty());
  options.state.rasterizer_discard = true;
  const Linked capturing(captured_points(""), options);
  EXPECT_FALSE(capturing.result.captures_apart);
  EXPECT_EQ(capturing.result.stream_outputs.size(), 1U);
}

TEST(CapturingApart, NeverWritesStorageTwice) {
  const linker::Options options{
      .state = {.point_topology = true, .large_points = linker::LargePoints::Expand, .can_capture_apart = true}};
  EXPECT_THAT(link_error(captured_points("%h = handle @buf, 0\n%n = atomic %h, 0, 0, _, _, 1"), options),
              HasSubstr("write this storage twice"));
}

// Fills the 1,024 scalars with positions.
std::string full_geometry(const std::string& modes, const std::string& code) {
  return "geometry input_primitive=points output_vertices=256 " + modes + R"(
      for # in 0123: output @p# built_in=position component=#
      resource @buf kind=raw_buffer resource_class=uav storage
      %h = handle @buf, 0
  )" + code +
         R"(
      for # in 0123: store_output @p#, 1.0
      emit_vertex 0
      return)";
}

const linker::Options kLayerAdded{
    .watch = {.verify = true},
    .state = {.view_mask = 3, .view_source = linker::ViewSource::RuntimeData, .depth_only = true}};

TEST(Spreading, LeavesAShaderThatFits) {
  EXPECT_EQ(
      Linked({full_geometry("output_primitive=points", "")}, {.state = {.depth_only = true}})[0].modes.invocations, 1U);
}

TEST(Spreading, GivesEachInvocationItsOwnInstances) {
  const Linked linked({full_geometry("output_primitive=triangle_strip invocations=3", "")}, kLayerAdded);
  EXPECT_EQ(linked[0].modes.invocations, 6U);
  EXPECT_EQ(linked[0].modes.output_vertices, 131U);
}

TEST(Spreading, RefusesOnlyVerticesThatWouldDifferBetweenInstances) {
  const auto error_with = [](const std::string& code) {
    return link_error({full_geometry("output_primitive=points", code)}, kLayerAdded);
  };
  EXPECT_EQ(error_with("store_buffer %h, 0, 1"), "no error");
  for (const std::string code : {"%n = atomic %h, 0, 0, _, _, 1", "%n = wave_lane\nstore_buffer %h, 0, %n",
                                 "%t = load_buffer.i32 %h, 0\n%n = extract @0, %t\nstore_buffer %h, 4, %n"}) {
    EXPECT_EQ(error_with(code), "no error") << code;
    EXPECT_THAT(error_with(code + "\n%stops = ieq %n, 3\nif %stops\nreturn\nend"), HasSubstr("another result")) << code;
  }
}

TEST(Streams, SaysWhenAnInputIsOnAStreamThatIsNotDrawn) {
  const std::string geometry = R"(
      geometry input_primitive=points output_primitive=points output_vertices=2
      input @x arrayed
      for # in 0123: output @p# built_in=position component=#
      output @a stream=1 name="a"
      %x = load_input @x, 0
      store_output @a, %x
      emit_vertex 1
      for # in 0123: store_output @p#, %x
      emit_vertex 0
      return)";
  const Texts stages = {geometry, fragment_with("input @a", "%out = load_input @a")};
  EXPECT_THAT(Linked(stages).result.notices, ElementsAre(HasSubstr("'a' is not on stream 0")));
  const Linked other(stages, {.state = {.rasterized_stream = 1}});
  EXPECT_THAT(other.result.notices, ElementsAre(HasSubstr("'Position' is not on stream 1")));
  EXPECT_TRUE(other.result.rasterization_off);
}

TEST(Coverage, IsLeftToD3D12WhereThatWorks) {
  const auto samples_counted = [](const std::string& colour, const linker::PipelineState& state) {
    const std::string shader = "fragment\noutput @alpha component=3 " + colour + "\nreturn";
    return count_live(Linked({shader}, {.state = state})[0], ir::Op::SampleCount);
  };
  const std::string real = "\nstore_output @alpha, 0.5";
  EXPECT_EQ(samples_counted(real, {.alpha_to_coverage = true}), 0U);
  EXPECT_EQ(samples_counted(real, {.alpha_to_one = true}), 0U);
  EXPECT_EQ(samples_counted(real, {.alpha_to_coverage = true, .alpha_to_one = true}), 1U);
  EXPECT_EQ(samples_counted("type=i32\nstore_output @alpha, 1", {.alpha_to_coverage = true, .alpha_to_one = true}), 0U);
}

}  // namespace
}  // namespace dovetail::test
