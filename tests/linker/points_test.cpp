// Points: their size, their coordinate, and the polygon mode that draws them.
#include <gmock/gmock.h>

#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using ::testing::HasSubstr;

Texts sized_points(const std::string& size) {
  return {vertex_with("output @size built_in=point_size", "store_output @size, " + size),
          fragment_with("input @s built_in=point_coord", "%out = load_input @s")};
}

TEST(Points, NeverShrinksAPointInSilence) {
  EXPECT_EQ(link_error(sized_points("8.0")), "no error");
  EXPECT_EQ(link_error(sized_points("1.0"), {.state = {.point_topology = true}}), "no error");
  EXPECT_THAT(link_error(sized_points("8.0"), {.state = {.point_topology = true}}), HasSubstr("PointSize"));
}

TEST(Points, ExpandsALargePointToAQuad) {
  const Linked linked(sized_points("8.0"),
                      {.state = {.point_topology = true, .large_points = linker::LargePoints::Expand}});
  ASSERT_EQ(linked.result.stages.size(), 3U);
  EXPECT_TRUE(linked.result.points_expanded);
  // The first point is at (0, 13/32) with w = 2, in a viewport of 32 pixels.
  Values corner = linked.run().vertices[0];
  EXPECT_EQ(float_of(corner["position.0"]), -0.5F);
  EXPECT_EQ(float_of(corner["position.1"]), 13.0F / 32 + 0.5F);
}

TEST(Points, MeasuresAPointsCoordinateFromItsPlaceInTheWindow) {
  const std::string shader = vertex_with("", "");
  const Linked linked({shader}, {.state = {.point_topology = true}});
  std::vector<uint32_t> runtime_data(14);
  for (const auto& [word, number] : {std::pair{5, 32.0F}, {6, 16.0F}, {12, 3.25F}, {13, 0.5F}}) {
    runtime_data[static_cast<size_t>(word)] = bits_of(number);
  }
  // The point is at (1/8, 1/4) of clip space, and so at (21.25, 6.5).
  Values values = linked.run_vertex(runtime_data);
  EXPECT_EQ(float_of(values["texcoord59.0"]), 0.5F - 21.25F);
  EXPECT_EQ(float_of(values["texcoord59.1"]), 0.5F - 6.5F);
  EXPECT_EQ(float_of(values["texcoord59.2"]), 1);
}

TEST(Points, RefusesACoordinateWithSeveralViewports) {
  EXPECT_THAT(
      link_error({vertex_with("output @v built_in=viewport_index type=i32 declared_float=false interpolation=constant",
                              "store_output @v, 1"),
                  fragment_with("input @s built_in=point_coord", "%out = load_input @s")}),
      HasSubstr("ViewportIndex"));
}

TEST(Points, DrawsTheCornersOfTrianglesThatAreNotCulled) {
  const std::string vertex = R"(
      vertex
      input @x
      for # in 0123: output @p# built_in=position component=#
      %x = load_input @x
      %y = fmul %x, %x
      store_output @p0, %x
      store_output @p1, %y
      return)";
  // The corners are (x, x * x) for a rising x, so they run counter-clockwise.
  const Texts stages = {vertex};
  const auto points = [&](linker::PipelineState state) {
    state.point_polygon_mode = true;
    return Linked(stages, {.state = state}).run({.vertices = 3, .instances = 1}).vertices.size();
  };
  EXPECT_EQ(points({.cull_back = true}), 3U);
  EXPECT_EQ(points({.cull_front = true}), 0U);
  EXPECT_EQ(points({.cull_back = true, .clockwise_front = true}), 0U);
  EXPECT_EQ(points({.flip_y = {1}, .cull_back = true}), 0U);
  EXPECT_THAT(
      link_error(stages, {.state = {.point_polygon_mode = true, .depth_bias = linker::DepthBias{.is_known = false}}}),
      HasSubstr("depth bias"));
}

}  // namespace
}  // namespace dovetail::test
