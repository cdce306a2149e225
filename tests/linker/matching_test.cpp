// How the stages are matched, and what goes because no later stage reads it.
#include <gmock/gmock.h>

#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using ir::Op;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(Matching, PrunesBackToTheAttributeAndReadsZeroForWhatIsMissing) {
  const std::string fragment = R"(
      fragment
      input @a
      input @b location=1
      input @c location=2
      output @out
      %a = load_input @a
      %b = load_input @b
      %c = load_input @c
      %out = fmax %a, %c
      store_output @out, %out
      return)";
  const std::string vertex_declarations = R"(
      input @z location=5
      output @a
      output @b location=1
      resource @u bytes=64
  )";
  const std::string vertex_code = R"(
      %h = handle @u, 0
      %row = load_constants.f32 %h, 1
      %u = extract @2, %row
      %z = load_input @z
      %b = fmul %z, %u
      store_output @a, %y
      store_output @b, %b)";
  const Linked linked({fragment, vertex_with(vertex_declarations, vertex_code)}, {.optimise = false});
  EXPECT_EQ(linked.result.vertex_inputs.size(), 2U);
  EXPECT_THAT(linked.result.stages[0].liveness.resources, ElementsAre(0));
  const std::string expected = R"(
      %a = load_input @0
      %out = fmax %a, 0.0
      store_output @0, %out
      return)";
  expect_shader(linked[1], expected);
}

TEST(Matching, ComputesThePositionAlikeWhateverFollows) {
  const auto position_code = [](const Linked& linked) {
    ir::Shader shader(linked[0], arena());
    for (ir::Port& port : shader.outputs) port.needed = port.built_in == ir::BuiltIn::Position;
    const std::string text = live_text(shader);
    return text.substr(text.find("load_input"));
  };
  // Only the varying makes the arm too long to flatten, and only a copy could simplify the products.
  const std::string straight = R"(
      %z = fmul %y, 3.0
      %w = fmul %z, 5.0
      %a = fabs %y
  )";
  const std::string branching = R"(
      %c = folt %x, 0.5
      %r = block
        if %c
          %z = fneg %y
          for # in 123456789: %s# = fmul %y, #.5
          %s = dot4 %s1, %s2, %s3, %s4, %s5, %s6, %s7, %s8
          exit %r
        end
        exit %r
      end
      %w = phi %z, %x
      %a = phi %s, %y
  )";
  for (const std::string& code : {straight, branching}) {
    const std::string shader = R"(
      vertex
      input @x
      input @y location=1
      for # in 0123: output @p# built_in=position component=#
      output @a
      output @b location=1
      %x = load_input @x
      %y = load_input @y
  )" + code + R"(
      for # in 0123: store_output @p#, %w
      store_output @a, %a
      store_output @b, %x
      return)";
    const std::string fragment_declarations = R"(
      input @a
      input @b location=1)";
    const std::string fragment_code = R"(
      %a = load_input @a
      %b = load_input @b
      %out = fadd %a, %b)";
    const Linked colour({shader, fragment_with(fragment_declarations, fragment_code)});
    const Linked sprite({shader, fragment_with("input @s built_in=point_coord", "%out = load_input @s")});
    const std::string depth = position_code(Linked({shader}, {.state = {.depth_only = true}}));
    EXPECT_EQ(position_code(colour), depth);
    EXPECT_EQ(position_code(sprite), depth);
  }
}

TEST(Matching, NamesBothDeclarationsOfAContradiction) {
  const std::string writer = vertex_with("output @a location=3 name=\"normal\"", "store_output @a, %x");
  const std::string input =
      "input @a location=3 name=\"index\" is_signed type=i32 declared_float=false interpolation=constant";
  const std::string fragment_code = R"(
      %i = load_input @a
      %out = stof.f32 %i)";
  EXPECT_EQ(link_error({writer, fragment_with(input, fragment_code)}),
            "the stages disagree at location 3, component 0: the vertex shader writes float32 'normal' but the "
            "fragment shader reads int32 'index'");
  EXPECT_EQ(link_error({writer, fragment_with(input, "%out = fabs 1.0")}), "no error");
}

Texts tessellation(const std::string& control_modes = "") {
  const std::string vertex_declarations = R"(
      output @v
      output @dead location=1)";
  const std::string vertex_code = R"(
      store_output @v, %x
      store_output @dead, %y)";
  const std::string control = R"(
      tess-ctrl input_vertices=32 output_vertices=3 $modes
      input @id built_in=invocation_id type=i32 declared_float=false interpolation=constant
      input @v arrayed
      input @dead location=1 arrayed
      output @v arrayed
      output @dead location=1 arrayed
      output @back location=2 arrayed
      output @sum rate=patch
      for # in 012: output @o# built_in=tess_level_outer component=# rate=patch
      output @in built_in=tess_level_inner rate=patch
      %id = load_input @id
      %v = load_input @v, %id
      %dead = load_input @dead, %id
      store_output @v, %v, %id
      store_output @dead, %dead, %id
      %n = fneg %v
      store_output @back, %n, %id
      barrier 1
      %s = load_output @back, 2
      store_output @sum, %s
      store_output @in, 4.0
      for # in 012: store_output @o#, #.5
      return)";
  const std::string evaluation = R"(
      tess-eval domain=triangles spacing=fractional_odd winding=clockwise
      input @v arrayed
      input @dead location=1 arrayed
      input @sum rate=patch
      output @dead
      for # in 0123: output @p# built_in=position component=#
      %v = load_input @v, 1
      %s = load_input @sum
      %dead = load_input @dead, 0
      store_output @dead, %dead
      for # in 01: store_output @p#, %v
      for # in 23: store_output @p#, %s
      return)";
  return {vertex_with(vertex_declarations, vertex_code), filled(control, {{"$modes", control_modes}}), evaluation,
          fragment_with("input @dead", "%out = fabs 1.0")};
}

TEST(Matching, MergesTessellationModesAndKeepsWhatIsReadBack) {
  const Linked linked(tessellation(), {.state = {.patch_size = 3, .lower_left_domain = true}});
  EXPECT_EQ(linked.difference(), "");
  EXPECT_EQ(linked.result.vertex_inputs.size(), 1U);
  EXPECT_EQ(linked[1].modes.spacing, ir::TessSpacing::FractionalOdd);
  EXPECT_EQ(linked[1].modes.winding, ir::TessWinding::CounterClockwise);
  EXPECT_EQ(linked[2].modes.input_vertices, 3U);
  EXPECT_THAT(signature_rows(linked[2].input_signature), ElementsAre("user 0.xy"));
  EXPECT_THAT(signature_rows(linked[2].patch_signature), ElementsAre("sv25 0.w", "sv26 3.w", "user 0.x"));
}

TEST(Matching, NeedsThePatchSize) { EXPECT_THAT(link_error(tessellation()), HasSubstr("patch size")); }

TEST(Matching, RefusesDifferentDomains) {
  EXPECT_THAT(link_error(tessellation("domain=quads")), HasSubstr("different domains"));
}

TEST(Matching, SaysWhichPatchSizeItInferred) {
  EXPECT_THAT(Linked(tessellation(), {.state = {.patch_size = linker::kInferPatchSize}}).result.notices,
              ElementsAre(HasSubstr("took 3")));
}

TEST(Matching, TrimsThePayloadOnBothSides) {
  const std::string payload = R"(
      array @a storage=payload length=4
      array @b storage=payload length=2
  )";
  const std::string mesh =
      R"(
      mesh output_vertices=1 output_primitives=1 output_primitive=triangles
      for # in 0123: output @p# built_in=position component=# arrayed
  )";
  const std::string code = R"(
      %b = load_array @b, 1
      %f = utof.f32 %b
      set_mesh_counts 1, 0
      store_output @p1, %f, 0
      return)";
  const std::string task = "task\n" + payload + R"(
      store_array @a, 0, 7
      store_array @b, 1, 9
      dispatch_mesh 1, 1, 1
      return)";
  const Linked linked({task, mesh + payload + code});
  EXPECT_EQ(count_live(linked[0], Op::StoreArray), 1U);
  EXPECT_FALSE(linked[1].arrays.front().needed);
  EXPECT_EQ(count_live(linked[1], Op::StoreOutput), 4U);
  EXPECT_EQ(count_live(Linked({task})[0], Op::StoreArray), 2U);
  EXPECT_THAT(link_error({task, mesh + "array @b storage=payload length=2\n" + code}), HasSubstr("different payloads"));
}

TEST(Matching, LeavesNoDeadLoadOfAPortWhoseTypeHasChanged) {
  const std::string fragment_declarations = R"(
      input @a
      input @front built_in=front_facing type=bool)";
  const std::string fragment_code = R"(
      %unused = load_input @front
      %out = load_input @a)";
  const Linked linked({fragment_with(fragment_declarations, fragment_code)});
  EXPECT_EQ(count_live(linked[0], Op::LoadInput), 1U);
}

}  // namespace
}  // namespace dovetail::test
