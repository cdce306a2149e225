// The rows and columns that varyings get.
#include <gmock/gmock.h>

#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Signatures, PacksByModeWithSystemValuesLast) {
  const std::string user = R"(
      for # in 01234: output @v# location=#
      output @n location=5 type=i32 declared_float=false interpolation=constant
      output @layer built_in=layer type=i32 declared_float=false interpolation=constant
      for # in 01: output @c# built_in=clip_distance component=#
  )";
  const std::string vertex_code = R"(
      for # in 01234: %v# = fadd %x, #.5
      for # in 01234: store_output @v#, %v#
      %n = ftou.i32 %y
      store_output @n, %n
      store_output @layer, 1
      store_output @c0, %x
      store_output @c1, %y)";
  const std::string fragment_declarations = R"(
      for # in 0123: input @v# location=#
      input @v4 location=4 interpolation=constant
      input @n location=5 type=i32 declared_float=false interpolation=constant
      input @front built_in=front_facing type=bool)";
  const std::string fragment_code = R"(
      for # in 01234: %v# = load_input @v#
      %n = load_input @n
      %f = utof.f32 %n
      %front = load_input @front
      %d = dot3 %v0, %v1, %v2, %v3, %v4, %f
      %out = select %front, %d, 0.0)";
  const Linked linked({vertex_with(user, vertex_code), fragment_with(fragment_declarations, fragment_code)},
                      {.optimise = false});
  EXPECT_THAT(signature_rows(linked[0].output_signature),
              ElementsAre("sv3 0.xyzw", "user 1.x", "user 1.y", "sv4 1.z", "user 2.xyzw", "sv6 3.xy"));
  // View instancing wants all of those, in order, before a generated value.
  EXPECT_THAT(signature_rows(linked[1].input_signature),
              ElementsAre("sv3 0.xyzw", "user 1.x", "user 1.y", "sv4 1.z", "user 2.xyzw", "sv6 3.xy", "sv13 4.x"));
  EXPECT_EQ(linked.difference(), "");
}

TEST(Signatures, GivesNoRowOfAFragmentShaderToThePatch) {
  const std::string evaluation = R"(
      tess-eval domain=quads output_vertices=4
      for # in 0123: output @p# built_in=position component=#
      for # in 0123: store_output @p#, 1.0
      return)";
  const std::string fragment = fragment_with("input @front built_in=front_facing type=bool",
                                             "%f = load_input @front\n%out = select %f, 1.0, 0.0");
  EXPECT_THAT(signature_rows(Linked({evaluation, fragment})[1].input_signature), ElementsAre("sv3 0.xyzw", "sv13 1.x"));
}

TEST(Signatures, KeepsAllOfAnEdgeWhoseOtherSideIsUnknown) {
  const std::string vertex_declarations = R"(
      output @a location=6
      output @b location=2 component=1)";
  const std::string writer = vertex_with(vertex_declarations, "store_output @a, 1.0");
  EXPECT_THAT(signature_rows(Linked({writer})[0].output_signature),
              ElementsAre("sv3 0.xyzw", "user 3.xyzw", "user 7.xyzw", "user 27.xyz", "user 30.yz"));
  EXPECT_THAT(signature_rows(Linked({fragment_with("input @a location=6", "%out = load_input @a")})[0].input_signature),
              ElementsAre("user 7.xyzw"));
}

TEST(Signatures, KeepsOnlyThePositionOfADepthOnlyPipeline) {
  const std::string vertex_declarations = R"(
      output @a location=6
      output @b location=2 component=1)";
  const std::string writer = vertex_with(vertex_declarations, "store_output @a, 1.0");
  EXPECT_THAT(signature_rows(Linked({writer}, {.state = {.depth_only = true}})[0].output_signature),
              ElementsAre("sv3 0.xyzw"));
  EXPECT_EQ(signature_rows(Linked({writer}, {.stages_apart = true, .state = {.depth_only = true}})[0].output_signature),
            signature_rows(Linked({writer})[0].output_signature));
}

TEST(Signatures, FitsAReaderAloneToAWriterAlone) {
  const std::string vertex_declarations = R"(
      output @a location=6
      output @b location=2 component=1)";
  const std::string writer = vertex_with(vertex_declarations, "store_output @a, 1.0");
  const std::string fragment_declarations = R"(
      input @a location=6
      input @b location=2 component=1)";
  // Under view instancing, a reader of what the rasteriser generates must list all that the writer has.
  const std::string reader = fragment_with(fragment_declarations + "\ninput @id built_in=primitive_id type=i32",
                                           "%id = load_input @id\n%out = utof.f32 %id");
  Texts expected = signature_rows(Linked({writer})[0].output_signature);
  expected.emplace_back("sv10 31.z");
  EXPECT_EQ(signature_rows(Linked({reader}, {.state = {.view_mask = 3}})[0].input_signature), expected);
}

TEST(Signatures, FitsAControlShaderAloneToAnEvaluationShaderAlone) {
  const std::string control = R"(
      tess-ctrl output_vertices=4
      output @a arrayed location=1
      output @p built_in=position arrayed
      output @inner built_in=tess_level_inner component=1 rate=patch
      %id = control_point_id
      store_output @a, 1.0, %id
      store_output @p, 2.0, %id
      store_output @inner, 3.0
      return)";
  const Linked reader({"tess-eval domain=quads\ninput @a arrayed location=1 component=2\nreturn"},
                      {.state = {.patch_size = 4}});
  EXPECT_THAT(link_error({control}, {.state = {.patch_size = 3}}), HasSubstr("give the other's modes"));
  for (const linker::TessellationModes modes :
       {linker::TessellationModes{.domain = ir::TessDomain::Quads}, {.guess_domain = true}}) {
    const Linked writer({control}, {.state = {.patch_size = 3, .tessellation = modes}});
    EXPECT_EQ(signature_rows(writer[0].output_signature), signature_rows(reader[0].input_signature));
    EXPECT_EQ(signature_rows(writer[0].patch_signature), signature_rows(reader[0].patch_signature));
    EXPECT_EQ(writer.result.notices.size(), modes.guess_domain ? 1U : 0U);
  }
}

TEST(Signatures, RefusesALocationInAReservedRow) {
  // A fragment shader that this call cannot see may take the shading rate from that row.
  EXPECT_THAT(link_error({vertex_with("output @a location=29", "store_output @a, 1.0")}),
              HasSubstr("location 29 has no row"));
}

TEST(Signatures, FitsAReaderOfOneTypeToALocationOfTwo) {
  const std::string integer = "@n component=1 type=i32 declared_float=false interpolation=constant";
  const Linked linked({vertex_with("output @a\noutput " + integer, "store_output @a, %x\nstore_output @n, 7"),
                       fragment_with("input " + integer, "%n = load_input @n\n%out = utof.f32 %n")},
                      {.stages_apart = true});
  EXPECT_EQ(linked[0].output_signature[1].type, linked[1].input_signature[1].type);
  EXPECT_EQ(linked[0].output_signature[1].interpolation, ir::Interpolation::Constant);
  EXPECT_EQ(linked.difference(), "");
}

TEST(Signatures, FitsAReaderOfWhatTheWriterNeverMentions) {
  for (const std::string built_in : {"layer", "viewport_index"}) {
    const Linked linked(
        {vertex_with("", ""), fragment_with("input @n type=i32 declared_float=false built_in=" + built_in,
                                            "%n = load_input @n\n%out = utof.f32 %n")},
        {.stages_apart = true});
    EXPECT_THAT(signature_rows(linked[1].input_signature), ElementsAre("sv3 0.xyzw", "user 30.yz"));
    EXPECT_EQ(linked.difference(), "");
  }
}

TEST(Signatures, LeavesThePointCoordinatesRowToALocationThatWantsIt) {
  EXPECT_THAT(
      signature_rows(Linked({vertex_with("output @a location=26", "store_output @a, 1.0")})[0].output_signature),
      ElementsAre("sv3 0.xyzw", "user 27.xyzw", "user 30.yz"));
}

TEST(Signatures, PassesPartlyWrittenDistancesThroughAnAddedStage) {
  const std::string distances = R"(
      for # in 01234: output @clip# built_in=clip_distance component=#
      for # in 012: output @cull# built_in=cull_distance component=#
  )";
  const std::string vertex_code = R"(
      store_output @clip0, %x
      store_output @clip4, %y
      store_output @cull2, %x)";
  const Linked linked({vertex_with(distances, vertex_code)}, {.state = {.point_polygon_mode = true}});
  std::vector<int> rows;
  for (const ir::SignatureElement& element : linked[1].output_signature) {
    const ir::Semantic semantic = element.semantic;
    if (semantic == ir::Semantic::ClipDistance || semantic == ir::Semantic::CullDistance) rows.push_back(element.row);
  }
  EXPECT_THAT(rows, ElementsAre(28, 29, 29));
}

TEST(Signatures, CountsClipAndCullDistancesTogetherWhenApart) {
  const std::string outputs = R"(
      for # in 01234567: output @clip# built_in=clip_distance component=#
      output @cull built_in=cull_distance)";
  const std::string inputs = R"(
      for # in 01234567: input @clip# built_in=clip_distance component=#
      input @cull built_in=cull_distance)";
  const std::string clip = "store_output @clip0, %x";
  EXPECT_EQ(Linked({vertex_with(outputs, clip)}, {.stages_apart = true})[0].output_signature[3].row, 29);
  EXPECT_THAT(link_error({vertex_with(outputs, clip + "\nstore_output @cull, %y")}, {.stages_apart = true}),
              HasSubstr("9 clip and cull distances"));
  const std::string fragment_code = R"(
      %a = load_input @clip7
      %b = load_input @cull
      %out = fadd %a, %b)";
  EXPECT_THAT(link_error({fragment_with(inputs, fragment_code)}), HasSubstr("9 clip and cull distances"));
}

}  // namespace
}  // namespace dovetail::test
