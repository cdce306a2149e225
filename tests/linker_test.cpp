// The linker, on IR text: where each optimisation must and must not fire, and what each piece of state does.
#include <gmock/gmock.h>

#include <algorithm>
#include <deque>

#include "linker/link.h"
#include "tests/support/interpreter.h"
#include "tests/support/ir_text.h"

namespace dovetail::test {
namespace {

using ir::Op;
using linker::Options;
using ::testing::ElementsAre;
using ::testing::HasSubstr;
using ::testing::IsEmpty;
using Text = std::string;
using Texts = std::vector<Text>;

// In all the text below, `|` stands for a line break.
Text lines(Text text) {
  std::ranges::replace(text, '|', '\n');
  return text;
}

// `pattern` once for each number, which replaces every `#`.
Text each(const Text& numbers, const Text& pattern) {
  Text text;
  for (const char number : numbers) {
    for (const char letter : pattern) text += letter == '#' ? number : letter;
    text += '|';
  }
  return text;
}

const char* const kInt = " type=i32 declared_float=false interpolation=constant";
const char* const kUniforms = "resource @u bytes=64|";
const char* const kLoadUniform = "%h = handle @u, 0|%row = load_constants.f32 %h, 1|%u = extract @2, %row|";

Text position_ports(const Text& more = "") { return each("0123", "output @p# built_in=position component=#" + more); }

// Has the attributes %x and %y, and stores the position (x, y, x, 2).
Text vertex(const Text& declarations, const Text& code, const Text& position_fields = "") {
  return "vertex|input @x|input @y location=1|" + position_ports(position_fields) + declarations +
         "|%x = load_input @x|%y = load_input @y|" + code +
         "|store_output @p0, %x|store_output @p1, %y|store_output @p2, %x|store_output @p3, 2.0|return";
}

// Stores %out to the first target.
Text fragment(const Text& declarations, const Text& code) {
  return "fragment|output @out|" + declarations + "|" + code + "|store_output @out, %out|return";
}

class Linked {
 public:
  explicit Linked(const Texts& stages, const Options& options = {}) : result(arena()) {
    std::vector<ir::Shader*> pointers;
    for (const Text& stage : stages) {
      originals_.push_back(parse(lines(stage)));
      pointers.push_back(&shaders_.emplace_back(originals_.back(), arena()));
    }
    result = linker::link(arena(), pointers, options);
    for (const linker::LinkedStage& stage : result.stages) live_text(*stage.shader);
  }

  const ir::Shader& operator[](size_t stage) const { return *result.stages[stage].shader; }

  Frame run(const Draw& draw = {}) const {
    std::vector<Program> programs;
    for (const linker::LinkedStage& stage : result.stages) programs.emplace_back(*stage.shader, &stage.liveness);
    return run_pipeline(programs, filled_device(), draw);
  }

  // What differs from the unlinked stages' results.
  Text difference() const {
    return first_difference(run_pipeline({originals_.begin(), originals_.end()}, filled_device()), run(), 1e-5F);
  }

  // The first stage's only vertex, for the attributes x = 0.25 and y = 0.5.
  Values run_vertex(const std::vector<uint32_t>& runtime_data = {0}, Values system = {}) const {
    Device device;
    device.buffer({ir::ResourceOrigin::RuntimeData}) = runtime_data;
    system.insert({{"0.0", bits_of(0.25F)}, {"1.0", bits_of(0.5F)}});
    return run_stage({(*this)[0], &result.stages[0].liveness}, {.system = system}, device).vertices[0];
  }

  // "name fate" for each user varying of an edge.
  Texts fates(size_t edge = 1) const {
    Texts texts;
    for (const linker::VaryingReport& varying : result.report.edges[edge].varyings) {
      if (!varying.declared.starts_with("built-in")) texts.push_back(Text(varying.name) + " " + name_of(varying.fate));
    }
    return texts;
  }

  linker::Result result;

 private:
  static Device filled_device() {
    Device device;
    for (const Descriptor descriptor : {Descriptor{}, Descriptor{ir::ResourceOrigin::PushConstants}}) {
      for (uint32_t i = 0; i < 16; ++i) device.buffer(descriptor)[i] = bits_of(static_cast<float>(i + 1) / 8);
    }
    return device;
  }

  std::deque<ir::Shader> originals_;
  std::deque<ir::Shader> shaders_;
};

Text link_error(const Texts& stages, const Options& options = {}) {
  return error_of([&] { const Linked linked(stages, options); });
}

// Each element as "row.columns", with a letter for its kind of semantic.
Texts layout(std::span<const ir::SignatureElement> signature) {
  Texts texts;
  for (const ir::SignatureElement& element : signature) {
    const Text name =
        element.semantic == ir::Semantic::User ? "user" : "sv" + std::to_string(static_cast<int>(element.semantic));
    texts.push_back(name + " " + (element.row == ir::kUnallocated ? "-" : std::to_string(element.row)) + "." +
                    Text("xyzw").substr(element.column, element.columns));
  }
  return texts;
}

TEST(Linker, PrunesBackToTheAttributeAndReadsZeroForWhatIsMissing) {
  const Linked linked(
      {"fragment|input @a|input @b location=1|input @c location=2|output @out|%a = load_input @a|"
       "%b = load_input @b|%c = load_input @c|%out = fmax %a, %c|store_output @out, %out|return",
       vertex("input @z location=5|output @a|output @b location=1|" + Text(kUniforms),
              Text(kLoadUniform) + "%z = load_input @z|%b = fmul %z, %u|store_output @a, %y|store_output @b, %b")},
      {.optimise = false});
  EXPECT_EQ(linked.result.vertex_inputs.size(), 2U);
  EXPECT_THAT(linked.result.stages[0].liveness.resources, ElementsAre(0));
  expect_shader(linked[1], lines("%a = load_input @0|%out = fmax %a, 0.0|store_output @0, %out|return"));
}

struct EdgeCase {
  const char* name;
  Text vertex_declarations;
  Text vertex_code;  // Stores @a and @b.
  Text fragment_declarations;
  Text fragment_code;  // Makes %out of them.
  Texts fates;
  Text a_fields{};  // Of the fragment shader's inputs.
  Text b_fields{};
};

TEST(Linker, OptimisesAnEdgeOnlyWhereThatIsSafe) {
  const Text u = kLoadUniform;
  const Text stores = "|%b = fabs %y|store_output @a, %a|store_output @b, %b";
  const Text differ = "%a = fneg %x" + stores;
  const Text max = "%out = fmax %a, %b";
  const Text flat = " interpolation=constant";
  const Texts kept = {"a kept", "b kept"};
  const Texts moved = {"a moved", "b moved", "(added) kept"};
  const std::vector<EdgeCase> cases = {
      {"constant", "", "store_output @a, 3.0|store_output @b, %y", "", max, {"a constant", "b kept"}},
      {"duplicate", "", "store_output @a, %y|store_output @b, %y", "", max, {"a kept", "b merged"}},
      {"duplicate in another mode", "", "store_output @a, %y|store_output @b, %y", "", max, kept, flat},
      {"uniform", kUniforms, u + "%a = fmul %u, 3.0" + stores, kUniforms, max, {"a uniform", "b kept"}},
      {"uniform out of sight", kUniforms, u + "%a = fmul %u, 3.0" + stores, "", max, kept},
      {"costly uniform", kUniforms,
       u + "%1 = sin %u|%2 = cos %1|%3 = sin %2|%4 = cos %3|%5 = sin %4|%6 = cos %5|%a = sin %6" + stores, kUniforms,
       max, kept},
      {"sum", "", differ, "", "%out = fsub %a, %b", moved},
      {"sum scaled by a uniform", kUniforms, differ, kUniforms, u + "%out = fmad %a, %u, %b", moved},
      {"scale out of sight", "", differ, kUniforms, u + "%out = fmad %a, %u, %b", kept},
      {"quotient by a uniform", kUniforms, differ, kUniforms, u + "%q = fdiv %a, %u|%out = fmax %q, %b", kept},
      {"scale that may be infinite", kUniforms, differ, kUniforms, u + "%k = fdiv 1.0, %u|%out = fmad %a, %k, %b",
       kept},
      {"huge scale", "", differ, "", "%out = fmad %a, 1e38, %b", kept},
      {"descriptor that only a branch uses", kUniforms, differ, kUniforms,
       "%c = folt %b, 0.5|%r = block|if %c|" + u + "%t = fmul %a, %u|exit %r|end|exit %r|end|%out = phi %t, %b", kept},
      {"precise sum", "", differ, "", "%out = fsub %a, %b !precise", kept},
      {"product", "", differ, "", "%out = fmul %a, %b", kept},
      {"quotient", "", differ, "", "%out = fdiv %a, %b", kept},
      {"sum of two modes", "", differ, "", "%out = fsub %a, %b", kept, " interpolation=no_perspective"},
      {"flat product", "", differ, "", "%out = fmul %a, %b", moved, flat, flat},
      {"more scalars", "", differ, "", "%s = fsub %a, %b|%m = fmax %a, %b|%out = fmin %s, %m", kept},
      {"evaluated elsewhere", "", differ, "",
       "%s = fsub %a, %b|%c = eval_centroid @a|%d = eval_centroid @b|"
       "%m = fmax %c, %d|%out = fmin %s, %m",
       kept},
  };
  for (const EdgeCase& test : cases) {
    SCOPED_TRACE(test.name);
    const Texts stages = {
        vertex("output @a name=\"a\"|output @b location=1 name=\"b\"|" + test.vertex_declarations, test.vertex_code),
        fragment("input @a" + test.a_fields + "|input @b location=1" + test.b_fields + "|" + test.fragment_declarations,
                 "%a = load_input @a|%b = load_input @b|" + test.fragment_code)};
    const Linked linked(stages, {.report = true});
    EXPECT_EQ(linked.fates(), test.fates);
    EXPECT_EQ(linked.difference(), "");
    EXPECT_EQ(Linked(stages, {.optimise = false, .report = true}).fates(), kept);
    EXPECT_EQ(Linked(stages, {.stages_apart = true}).difference(), "");
  }
}

TEST(Linker, PropagatesAUniformWhereTheLayoutShowsIt) {
  const Texts stages = {vertex("output @a|" + Text(kUniforms), Text(kLoadUniform) + "store_output @a, %u"),
                        fragment("input @a", "%out = load_input @a")};
  const std::array slots = {linker::BindingSlot{.first = {3, 4}}};
  const Linked linked(stages, {.bindings = {.slots = slots}});
  expect_shader(
      linked[1],
      lines("%h = handle @0, 0|%r = load_constants.f32 %h, 1|%u = extract @2, %r|store_output @0, %u|return"));
  EXPECT_EQ(linked[1].resources[0].base_register, 4U);
}

TEST(Linker, TakesAFactAboutAGeometryShaderOnlyIfItHoldsAtEveryVertex) {
  const auto emit = [](const Text& a, const Text& b, const Text& c, const Text& d) {
    return "store_output @a, " + a + "|store_output @b, " + b + "|store_output @c, " + c + "|store_output @d, " + d +
           "|" + each("0123", "store_output @p#, %v") + "emit_vertex 0|";
  };
  const Linked linked(
      {vertex("output @v", "store_output @v, %x"),
       "geometry input_primitive=triangles output_primitive=line_strip output_vertices=2|input @v arrayed|" +
           position_ports() +
           "output @a name=\"a\"|output @b component=1 name=\"b\"|output @c component=2 name=\"c\"|output @d "
           "component=3 name=\"d\"|"
           "%v = load_input @v, 0|%w = load_input @v, 1|" +
           emit("1.0", "%v", "%v", "%v") + emit("2.0", "%w", "%w", "%v") + "return",
       fragment(each("0123", "input @i# component=#"),
                each("0123", "%i# = load_input @i#") + "%out = dot2 %i0, %i1, %i2, %i3")},
      {.report = true});
  EXPECT_THAT(linked.fates(2), ElementsAre("a kept", "b kept", "c merged", "d kept"));
  EXPECT_EQ(linked.difference(), "");
}

TEST(Linker, ComputesThePositionAlikeWhateverFollows) {
  const auto position_code = [](const Linked& linked) {
    ir::Shader shader(linked[0], arena());
    for (ir::Port& port : shader.outputs) port.needed = port.built_in == ir::BuiltIn::Position;
    const Text text = live_text(shader);
    return text.substr(text.find("load_input"));
  };
  // Only the varying makes the arm too long to flatten, and only a copy could simplify the products.
  const Text long_arm = each("123456789", "%s# = fmul %y, #.5") + "%s = dot4 %s1, %s2, %s3, %s4, %s5, %s6, %s7, %s8|";
  const Text straight = "%z = fmul %y, 3.0|%w = fmul %z, 5.0|%a = fabs %y|";
  const Text branching = "%c = folt %x, 0.5|%r = block|if %c|%z = fneg %y|" + long_arm +
                         "exit %r|end|exit %r|end|%w = phi %z, %x|%a = phi %s, %y|";
  for (const Text& code : {straight, branching}) {
    const Text shader = "vertex|input @x|input @y location=1|" + position_ports() +
                        "output @a|output @b location=1|"
                        "%x = load_input @x|%y = load_input @y|" +
                        code + each("0123", "store_output @p#, %w") + "store_output @a, %a|store_output @b, %x|return";
    const Linked colour(
        {shader, fragment("input @a|input @b location=1", "%a = load_input @a|%b = load_input @b|%out = fadd %a, %b")});
    const Linked sprite({shader, fragment("input @s built_in=point_coord", "%out = load_input @s")});
    const Text depth = position_code(Linked({shader}, {.state = {.depth_only = true}}));
    EXPECT_EQ(position_code(colour), depth);
    EXPECT_EQ(position_code(sprite), depth);
  }
}

TEST(Linker, NamesBothDeclarationsOfAContradiction) {
  const Text writer = vertex("output @a location=3 name=\"normal\"", "store_output @a, %x");
  const Text input = Text("input @a location=3 name=\"index\" is_signed") + kInt;
  EXPECT_EQ(link_error({writer, fragment(input, "%i = load_input @a|%out = stof.f32 %i")}),
            "the stages disagree at location 3, component 0: the vertex shader writes float32 'normal' but the "
            "fragment shader reads int32 'index'");
  EXPECT_EQ(link_error({writer, fragment(input, "%out = fabs 1.0")}), "no error");
}

TEST(Linker, PacksByModeWithSystemValuesLast) {
  const Text user = each("01234", "output @v# location=#") + "output @n location=5" + kInt +
                    "|output @layer built_in=layer" + kInt + "|" +
                    each("01", "output @c# built_in=clip_distance component=#");
  const Linked linked({vertex(user, each("01234", "%v# = fadd %x, #.5|store_output @v#, %v#") +
                                        "%n = ftou.i32 %y|store_output @n, %n|"
                                        "store_output @layer, 1|store_output @c0, %x|store_output @c1, %y"),
                       fragment(each("0123", "input @v# location=#") +
                                    "input @v4 location=4 interpolation=constant|input @n location=5" + kInt +
                                    "|input @front built_in=front_facing type=bool",
                                each("01234", "%v# = load_input @v#") +
                                    "%n = load_input @n|%f = utof.f32 %n|%front = load_input @front|"
                                    "%d = dot3 %v0, %v1, %v2, %v3, %v4, %f|%out = select %front, %d, 0.0")},
                      {.optimise = false});
  EXPECT_THAT(layout(linked[0].output_signature),
              ElementsAre("sv3 0.xyzw", "user 1.x", "user 1.y", "sv4 1.z", "user 2.xyzw", "sv6 3.xy"));
  // View instancing wants all of those, in order, before a generated value.
  EXPECT_THAT(layout(linked[1].input_signature),
              ElementsAre("sv3 0.xyzw", "user 1.x", "user 1.y", "sv4 1.z", "user 2.xyzw", "sv6 3.xy", "sv13 4.x"));
  EXPECT_EQ(linked.difference(), "");
}

TEST(Linker, KeepsAllOfAnEdgeWhoseOtherSideIsUnknown) {
  const Text writer = vertex("output @a location=6|output @b location=2 component=1", "store_output @a, 1.0");
  EXPECT_THAT(layout(Linked({writer})[0].output_signature), ElementsAre("sv3 0.xyzw", "user 3.xy", "user 7.x"));
  EXPECT_THAT(layout(Linked({fragment("input @a location=6", "%out = load_input @a")})[0].input_signature),
              ElementsAre("user 7.x"));
  EXPECT_THAT(layout(Linked({writer}, {.state = {.depth_only = true}})[0].output_signature), ElementsAre("sv3 0.xyzw"));
  EXPECT_EQ(layout(Linked({writer}, {.stages_apart = true, .state = {.depth_only = true}})[0].output_signature),
            layout(Linked({writer})[0].output_signature));
  const Text reader = fragment("input @a location=6|input @b location=2 component=1", "%out = load_input @a");
  EXPECT_EQ(layout(Linked({reader}, {.state = {.view_mask = 3}})[0].input_signature),
            layout(Linked({writer})[0].output_signature));
  // A fragment shader that this call cannot see may take the shading rate from that row.
  EXPECT_THAT(link_error({vertex("output @a location=29", "store_output @a, 1.0")}),
              HasSubstr("location 29 has no row"));
  EXPECT_THAT(link_error({vertex(Text("output @a|output @n component=1") + kInt, "store_output @a, 1.0")}),
              HasSubstr("linked with its neighbour"));
}

Texts tessellation(const Text& control_modes = "") {
  return {
      vertex("output @v|output @dead location=1", "store_output @v, %x|store_output @dead, %y"),
      "tess-ctrl input_vertices=32 output_vertices=3 " + control_modes + "|input @id built_in=invocation_id" + kInt +
          "|input @v arrayed|input @dead location=1 arrayed|"
          "output @v arrayed|output @dead location=1 arrayed|output @back location=2 arrayed|output @sum rate=patch|" +
          each("012", "output @o# built_in=tess_level_outer component=# rate=patch") +
          "output @in built_in=tess_level_inner rate=patch|"
          "%id = load_input @id|%v = load_input @v, %id|%dead = load_input @dead, %id|store_output @v, %v, %id|"
          "store_output @dead, %dead, %id|%n = fneg %v|store_output @back, %n, %id|barrier 1|%s = load_output @back, 2|"
          "store_output @sum, %s|store_output @in, 4.0|" +
          each("012", "store_output @o#, #.5") + "return",
      "tess-eval domain=triangles spacing=fractional_odd winding=clockwise|input @v arrayed|input @dead location=1 "
      "arrayed|"
      "input @sum rate=patch|output @dead|" +
          position_ports() +
          "%v = load_input @v, 1|%s = load_input @sum|%dead = load_input @dead, 0|store_output @dead, %dead|" +
          each("01", "store_output @p#, %v") + each("23", "store_output @p#, %s") + "return",
      fragment("input @dead", "%out = fabs 1.0")};
}

TEST(Linker, MergesTessellationModesAndKeepsWhatIsReadBack) {
  const Linked linked(tessellation(), {.state = {.patch_size = 3, .lower_left_domain = true}});
  EXPECT_EQ(linked.difference(), "");
  EXPECT_EQ(linked.result.vertex_inputs.size(), 1U);
  EXPECT_EQ(linked[1].modes.spacing, ir::TessSpacing::FractionalOdd);
  EXPECT_EQ(linked[1].modes.winding, ir::TessWinding::CounterClockwise);
  EXPECT_EQ(linked[2].modes.input_vertices, 3U);
  EXPECT_THAT(layout(linked[2].input_signature), ElementsAre("user 0.xy"));
  EXPECT_THAT(layout(linked[2].patch_signature), ElementsAre("sv25 0.w", "sv26 3.w", "user 0.x"));

  EXPECT_THAT(link_error(tessellation()), HasSubstr("patch size"));
  EXPECT_THAT(link_error(tessellation("domain=quads")), HasSubstr("different domains"));
  EXPECT_THAT(Linked(tessellation(), {.state = {.patch_size = linker::kInferPatchSize}}).result.notices,
              ElementsAre(HasSubstr("took 3")));
}

TEST(Linker, DropsTheTargetsThatStateMakesDead) {
  const Text shader = "fragment|" + each("03", "output @a# component=#") +
                      "output @b location=1|output @second blend_index=1|" + each("03", "store_output @a#, 1.0") +
                      "store_output @b, 2.0|store_output @second, 3.0|return";
  const auto stored = [&](const linker::PipelineState& state) {
    const ir::Vec<uint8_t> marks = Linked({shader}, {.state = state}).result.stages[0].liveness.outputs;
    return std::vector<int>(marks.begin(), marks.end());
  };
  EXPECT_THAT(stored({}), ElementsAre(1, 1, 1, 0));
  EXPECT_THAT(stored({.dual_source_blend = true}), ElementsAre(1, 1, 0, 1));
  EXPECT_THAT(stored({.color_write_masks = {2, 0}}), ElementsAre(0, 1, 0, 0));
  EXPECT_THAT(stored({.depth_only = true}), ElementsAre(0, 0, 0, 0));
  EXPECT_THAT(stored({.depth_only = true, .alpha_to_coverage = true}), ElementsAre(0, 1, 0, 0));
}

TEST(Linker, AdjustsThePosition) {
  const Text shader = vertex(Text("output @viewport built_in=viewport_index") + kInt, "store_output @viewport, 2");
  const auto y_and_z = [&](const linker::PipelineState& state, uint32_t runtime_mask = 0) {
    Values values = Linked({shader}, {.state = state}).run_vertex({0, 0, 0, runtime_mask});
    return std::array{float_of(values["position.1"]), float_of(values["position.2"])};
  };
  EXPECT_THAT(y_and_z({.flip_y = {4}, .flip_z = {1}}), ElementsAre(-0.5F, 0.25F));
  EXPECT_THAT(y_and_z({.flip_y = {1}, .flip_z = {4}}), ElementsAre(0.5F, 1.75F));
  EXPECT_THAT(y_and_z({.flip_y = {0, true}, .flip_z = {0, true}}, 0x40001), ElementsAre(0.5F, 1.75F));
  EXPECT_THAT(y_and_z({.flip_y = {0, true}, .flip_z = {0, true}}, 0x10004), ElementsAre(-0.5F, 0.25F));
  EXPECT_THAT(y_and_z({.flip_z = {0xffff}, .depth_minus_one_to_one = true}), ElementsAre(0.5F, 0.875F));
}

TEST(Linker, CapturesThePositionUnflippedAndLeavesGaps) {
  const Linked linked(
      {"vertex capture_strides=32|input @y location=1|output @p built_in=position component=1 capture_buffer=0|"
       "output @a capture_buffer=0 capture_offset=12|output @b component=1 capture_buffer=0 capture_offset=16|"
       "%y = load_input @y|store_output @p, %y|store_output @a, 1.0|store_output @b, 2.0|return",
       fragment("input @a", "%out = load_input @a")},
      {.state = {.flip_y = {1}}});
  Values values = linked.run_vertex();
  std::vector<float> captured;
  for (const linker::StreamOutput& entry : linked.result.stream_outputs) {
    for (int i = 0; i < entry.components; ++i) {
      const Text name =
          "texcoord" + std::to_string(entry.semantic_index) + "." + std::to_string(entry.first_component + i);
      captured.push_back(entry.semantic != nullptr ? float_of(values.at(name)) : -1);
    }
  }
  EXPECT_THAT(captured, ElementsAre(0.5F, -1, -1, 1, 2));
  EXPECT_EQ(float_of(values["position.1"]), -0.5F);
  EXPECT_EQ(linked.result.stream_strides[0], 32U);
}

TEST(Linker, AddsBasesAndViewsFromRuntimeData) {
  const Text shader = vertex(Text("input @i built_in=instance_index") + kInt + "|output @n" + kInt,
                             "%i = load_input @i|store_output @n, %i");
  const Linked linked({shader}, {.state = {.view_mask = 6, .view_source = linker::ViewSource::RuntimeData}});
  Values values = linked.run_vertex({0, 40, 0, 0, 0, 0, 0, 2}, {{"instance_id.0", 2}});
  EXPECT_EQ(values["texcoord0.0"], 42U);
  EXPECT_EQ(values["layer.0"], 2U);
  EXPECT_EQ(linked.result.runtime_words, 0b10000010U);
  EXPECT_EQ(Linked({shader}, {.state = {.draw_bases = linker::DrawBases::Zero}}).result.runtime_words, 0U);
}

TEST(Linker, ConvertsVertexFormats) {
  using Number = linker::VertexConversion::Number;
  const Text shader = "vertex|" + each("0123", "input @i# location=2 component=#") + position_ports() +
                      each("0123", "%i# = load_input @i#") + each("0123", "store_output @p#, %i#") + "return";
  const auto fetch = [&](linker::VertexConversion conversion, const Values& data) {
    Options options;
    options.state.vertex_conversions[2] = conversion;
    std::vector<float> result;
    for (const auto& entry : Linked({shader}, options).run_vertex({0}, data)) result.push_back(float_of(entry.second));
    return result;
  };
  const Values packed = {{"2.0", 2U << 30 | 511U << 20 | 0U << 10 | 512U}};
  EXPECT_THAT(fetch({Number::SNorm, true}, packed), ElementsAre(-1, 0, 1, -1));
  EXPECT_THAT(fetch({Number::UScaled, true, true}, packed), ElementsAre(511, 0, 512, 2));
  EXPECT_THAT(fetch({.number = Number::SScaled, .no_alpha = true}, {{"2.0", -3}, {"2.1", 4}, {"2.2", 5}, {"2.3", 6}}),
              ElementsAre(-3, 4, 5, 1));
}

TEST(Linker, NeverShrinksAPointInSilence) {
  const auto stages = [](const Text& size) -> Texts {
    return {vertex("output @size built_in=point_size", "store_output @size, " + size),
            fragment("input @s built_in=point_coord", "%out = load_input @s")};
  };
  EXPECT_EQ(link_error(stages("8.0")), "no error");
  EXPECT_EQ(link_error(stages("1.0"), {.state = {.point_topology = true}}), "no error");
  EXPECT_THAT(link_error(stages("8.0"), {.state = {.point_topology = true}}), HasSubstr("PointSize"));

  const Linked linked(stages("8.0"), {.state = {.point_topology = true, .large_points = linker::LargePoints::Expand}});
  ASSERT_EQ(linked.result.stages.size(), 3U);
  EXPECT_TRUE(linked.result.points_expanded);
  // The first point is at (0, 13/32) with w = 2, in a viewport of 32 pixels.
  Values corner = linked.run().vertices[0];
  EXPECT_EQ(float_of(corner["position.0"]), -0.5F);
  EXPECT_EQ(float_of(corner["position.1"]), 13.0F / 32 + 0.5F);
}

TEST(Linker, MeasuresAPointsCoordinateFromItsPlaceInTheWindow) {
  const Text shader = vertex("", "");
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
  EXPECT_THAT(link_error({vertex(Text("output @v built_in=viewport_index") + kInt, "store_output @v, 1"),
                          fragment("input @s built_in=point_coord", "%out = load_input @s")}),
              HasSubstr("ViewportIndex"));
}

TEST(Linker, DrawsTheCornersOfTrianglesThatAreNotCulled) {
  // The corners are (x, x * x) for a rising x, so they run counter-clockwise.
  const Texts stages = {"vertex|input @x|" + position_ports() +
                        "%x = load_input @x|%y = fmul %x, %x|store_output @p0, %x|store_output @p1, %y|return"};
  const auto points = [&](linker::PipelineState state) {
    state.point_polygon_mode = true;
    return Linked(stages, {.state = state}).run({.vertices = 3, .instances = 1}).vertices.size();
  };
  EXPECT_EQ(points({.cull_back = true}), 3U);
  EXPECT_EQ(points({.cull_front = true}), 0U);
  EXPECT_EQ(points({.cull_back = true, .clockwise_front = true}), 0U);
  EXPECT_EQ(points({.flip_y = {1}, .cull_back = true}), 0U);
  EXPECT_THAT(link_error(stages, {.state = {.point_polygon_mode = true, .depth_bias = true}}), HasSubstr("depth bias"));
}

TEST(Linker, PassesPartlyWrittenDistancesThroughAnAddedStage) {
  const Text distances = each("01234", "output @clip# built_in=clip_distance component=#") +
                         each("012", "output @cull# built_in=cull_distance component=#");
  const Linked linked({vertex(distances, "store_output @clip0, %x|store_output @clip4, %y|store_output @cull2, %x")},
                      {.state = {.point_polygon_mode = true}});
  std::vector<int> rows;
  for (const ir::SignatureElement& element : linked[1].output_signature) {
    const ir::Semantic semantic = element.semantic;
    if (semantic == ir::Semantic::ClipDistance || semantic == ir::Semantic::CullDistance) rows.push_back(element.row);
  }
  EXPECT_THAT(rows, ElementsAre(28, 29, 29));
}

TEST(Linker, CountsClipAndCullDistancesTogetherWhenApart) {
  const auto distances = [](const Text& kind) {
    return each("01234567", kind + " @clip# built_in=clip_distance component=#") + kind +
           " @cull built_in=cull_distance|";
  };
  const Text clip = "store_output @clip0, %x";
  EXPECT_EQ(Linked({vertex(distances("output"), clip)}, {.stages_apart = true})[0].output_signature.back().row, 29);
  EXPECT_THAT(link_error({vertex(distances("output"), clip + "|store_output @cull, %y")}, {.stages_apart = true}),
              HasSubstr("9 clip and cull distances"));
  EXPECT_THAT(
      link_error({fragment(distances("input"), "%a = load_input @clip7|%b = load_input @cull|%out = fadd %a, %b")}),
      HasSubstr("9 clip and cull distances"));
}

TEST(Linker, KeepsSampleRateAndTracksHelpers) {
  const Linked sampled({"fragment sample_rate|input @a interpolation=linear_sample|return"});
  EXPECT_THAT(layout(sampled[0].input_signature), ElementsAre("sv12 -.x"));
  const Text shader = fragment("", "discard true|%h = is_helper|%out = select %h, 1.0, 2.0");
  EXPECT_EQ(count_live(Linked({shader})[0], Op::IsHelper), 1U);
  expect_shader(Linked({shader}, {.max_shader_model = 5})[0], lines("discard true|store_output @0, 1.0|return"));
}

TEST(Linker, TrimsThePayloadOnBothSides) {
  const Text payload = "array @a storage=payload length=4|array @b storage=payload length=2|";
  const Text mesh =
      "mesh output_vertices=1 output_primitives=1 output_primitive=triangles|" + position_ports(" arrayed");
  const Text code = "%b = load_array @b, 1|%f = utof.f32 %b|set_mesh_counts 1, 0|store_output @p1, %f, 0|return";
  const Text task = "task|" + payload + "store_array @a, 0, 7|store_array @b, 1, 9|dispatch_mesh 1, 1, 1|return";
  const Linked linked({task, mesh + payload + code});
  EXPECT_EQ(count_live(linked[0], Op::StoreArray), 1U);
  EXPECT_FALSE(linked[1].arrays[0].needed);
  EXPECT_EQ(count_live(linked[1], Op::StoreOutput), 4U);
  EXPECT_EQ(count_live(Linked({task})[0], Op::StoreArray), 2U);
  EXPECT_THAT(link_error({task, mesh + "array @b storage=payload length=2|" + code}), HasSubstr("different payloads"));
}

TEST(Lowering, LeavesNoDeadLoadOfAPortWhoseTypeHasChanged) {
  const Linked linked({fragment("input @a|input @front built_in=front_facing type=bool",
                                "%unused = load_input @front|%out = load_input @a")});
  EXPECT_EQ(count_live(linked[0], Op::LoadInput), 1U);
}

TEST(Linker, RefusesAMeshWhoseTopologyDependsOnAnInstancedView) {
  const auto error_with = [](const Text& count, linker::ViewSource source) {
    const Text mesh =
        "mesh output_vertices=3 output_primitives=3 output_primitive=lines|" + position_ports(" arrayed") +
        each("01", Text("output @i# built_in=primitive_index component=# rate=primitive arrayed") + kInt) +
        "input @view built_in=view_index" + kInt + "|%view = load_input @view|%f = utof.f32 %view|set_mesh_counts 3, " +
        count +
        "|%b = block|%l = loop|%k = param 0, %next|%done = ieq %k, 3|if %done|exit %b|end|"
        "store_output @p0, %f, %k|store_output @i0, 0, %k|store_output @i1, %k, %k|%next = iadd %k, 1|"
        "repeat %l|end|end|return";
    return link_error({mesh}, {.state = {.view_mask = 3, .view_source = source}});
  };
  EXPECT_EQ(error_with("3", linker::ViewSource::Native), "no error");
  EXPECT_THAT(error_with("%view", linker::ViewSource::Native), HasSubstr("may not depend on ViewIndex"));
  EXPECT_EQ(error_with("%view", linker::ViewSource::RuntimeData), "no error");
}

Texts places(const Linked& linked) {
  Texts texts;
  for (const ir::Resource& resource : linked[0].resources) {
    texts.push_back("tubs"[static_cast<size_t>(resource.resource_class)] + std::to_string(resource.base_register) +
                    " " + std::to_string(resource.space));
  }
  return texts;
}

TEST(Bindings, MoveOnlyWhatWouldOverlap) {
  const Text texture = "resource resource_class=srv component_type=f32 components=4 kind=texture_";
  const Texts stages = {"compute|" + texture + "2d count=4|" + texture + "2d binding=3|" + texture +
                        "2d binding=4 count=0|" + texture +
                        "3d binding=3|resource binding=1|resource set=30|"
                        "resource kind=raw_buffer resource_class=uav storage read_only set=1 binding=2|return"};
  const Linked linked(stages);
  EXPECT_THAT(places(linked), ElementsAre("t0 32", "t3 0", "t4 0", "t0 33", "b1 0", "b0 34", "t2 1"));
  EXPECT_THAT(linked.result.notices,
              ElementsAre(HasSubstr("set 0, binding 0"), HasSubstr("more than one way"), HasSubstr("push constants")));
  EXPECT_EQ(places(Linked(stages, {.bindings = {.read_only_as_srv = false}})).back(), "u2 1");
}

TEST(Bindings, FollowTheLayoutOrSayWhatItLacks) {
  const Texts stages = {fragment(kUniforms, Text(kLoadUniform) + "%out = fabs %u")};
  const auto error_with = [&](linker::BindingSlot slot) {
    return link_error(stages, {.bindings = {.slots = {&slot, 1}}});
  };
  EXPECT_EQ(error_with({}), "no error");
  EXPECT_THAT(error_with({.binding = 1}), HasSubstr("not in the layout"));
  EXPECT_THAT(error_with({.stages = ir::mask_of(ir::Stage::Vertex)}), HasSubstr("not visible"));
}

TEST(Bindings, ReachTheHeapThroughTheSetsTable) {
  const Texts stages = {
      fragment("resource count=3|resource @u binding=1 bytes=64", Text(kLoadUniform) + "%out = fabs %u")};
  const Linked linked(stages, {.bindings = {.bindless = true}});
  expect_shader(linked[0],
                lines("%table = handle @2, 0|%entry = load_buffer.i32 %table, 24|%index = extract @0, %entry|%h = "
                      "handle @1, %index|"
                      "%r = load_constants.f32 %h, 1|%u = extract @2, %r|%out = fabs %u|store_output @0, %out|return"));
  EXPECT_THAT(link_error(stages, {.max_shader_model = 5, .bindings = {.bindless = true}}), HasSubstr("6.6"));
}

TEST(Bindings, RefuseAReadPastThePushConstantsOfTheLayout) {
  const Texts stages = {vertex("resource @u origin=push_constants bytes=48|output @a|output @dead location=1",
                               "%h = handle @u, 0|%r = load_constants.f32 %h, 1|%u = extract @1, %r|"
                               "%v = extract @3, %r|store_output @a, %u|store_output @dead, %v"),
                        fragment("input @a", "%out = load_input @a")};
  EXPECT_EQ(link_error(stages, {.bindings = {.push_constant_bytes = 24}}), "no error");
  EXPECT_THAT(link_error(stages, {.bindings = {.push_constant_bytes = 20}}),
              HasSubstr("reads push constants at byte 20, but the layout has only 20 bytes"));
}

}  // namespace
}  // namespace dovetail::test
