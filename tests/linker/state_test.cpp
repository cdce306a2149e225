// What each piece of pipeline state does to the shaders.
#include <gmock/gmock.h>

#include "tests/support/linked.h"

namespace dovetail::test {
namespace {

using ir::Op;
using linker::Options;
using ::testing::ElementsAre;
using ::testing::HasSubstr;

TEST(State, DropsTheTargetsThatStateMakesDead) {
  const std::string shader = R"(
      fragment
      for # in 03: output @a# component=#
      output @b location=1
      output @second blend_index=1
      for # in 03: store_output @a#, 1.0
      store_output @b, 2.0
      store_output @second, 3.0
      return)";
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

TEST(State, AdjustsThePosition) {
  const std::string shader =
      vertex_with("output @viewport built_in=viewport_index type=i32 declared_float=false interpolation=constant",
                  "store_output @viewport, 2");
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

TEST(State, CapturesThePositionUnflippedAndLeavesGaps) {
  const std::string vertex = R"(
      vertex capture_strides=32
      input @y location=1
      output @p built_in=position component=1 capture_buffer=0
      output @a capture_buffer=0 capture_offset=12
      output @b component=1 capture_buffer=0 capture_offset=16
      %y = load_input @y
      store_output @p, %y
      store_output @a, 1.0
      store_output @b, 2.0
      return)";
  const Linked linked({vertex, fragment_with("input @a", "%out = load_input @a")}, {.state = {.flip_y = {1}}});
  Values values = linked.run_vertex();
  const auto first_column = [&](uint32_t index) {
    for (const ir::SignatureElement& element : linked[0].output_signature) {
      if (element.semantic == ir::Semantic::User && element.semantic_index == index) return int{element.column};
    }
    return 0;
  };
  std::vector<float> captured;
  for (const linker::StreamOutput& entry : linked.result.stream_outputs) {
    for (int i = 0; i < entry.components; ++i) {
      const std::string name = "texcoord" + std::to_string(entry.semantic_index) + "." +
                               std::to_string(first_column(entry.semantic_index) + entry.first_component + i);
      captured.push_back(entry.semantic ? float_of(values.at(name)) : -1);
    }
  }
  EXPECT_THAT(captured, ElementsAre(0.5F, -1, -1, 1, 2));
  EXPECT_EQ(float_of(values["position.1"]), -0.5F);
  EXPECT_EQ(linked.result.stream_strides[0], 32U);
}

TEST(State, AddsBasesAndViewsFromRuntimeData) {
  const std::string vertex_declarations = R"(
      input @i built_in=instance_index type=i32 declared_float=false interpolation=constant
      output @n type=i32 declared_float=false interpolation=constant)";
  const std::string vertex_code = R"(
      %i = load_input @i
      store_output @n, %i)";
  const std::string shader = vertex_with(vertex_declarations, vertex_code);
  const Linked linked({shader}, {.state = {.view_mask = 6, .view_source = linker::ViewSource::RuntimeData}});
  Values values = linked.run_vertex({0, 40, 0, 0, 0, 0, 0, 2}, {{"instance_id.0", 2}});
  EXPECT_EQ(values["texcoord0.0"], 42U);
  EXPECT_EQ(values["layer.0"], 2U);
  EXPECT_EQ(linked.result.runtime_words, 0b10000010U);
  EXPECT_EQ(Linked({shader}, {.state = {.draw_bases = linker::DrawBases::Zero}}).result.runtime_words, 0U);
}

TEST(State, ConvertsVertexFormats) {
  using Number = linker::VertexConversion::Number;
  const std::string shader = R"(
      vertex
      for # in 0123: input @i# location=2 component=#
      for # in 0123: output @p# built_in=position component=#
      for # in 0123: %i# = load_input @i#
      for # in 0123: store_output @p#, %i#
      return)";
  const auto fetch = [&](linker::VertexConversion conversion, const Values& data) {
    Options options;
    options.state.vertex_conversions[2] = conversion;
    options.state.depth_only = true;
    std::vector<float> result;
    for (const auto& entry : Linked({shader}, options).run_vertex({0}, data)) result.push_back(float_of(entry.second));
    return result;
  };
  const Values packed = {{"2.0", 2U << 30 | 511U << 20 | 0U << 10 | 512U}};
  EXPECT_THAT(fetch({.number = Number::SNorm, .piece_bytes = 4, .bits = 10}, packed), ElementsAre(-1, 0, 1, -1));
  EXPECT_THAT(fetch({.number = Number::UScaled, .swap_red_blue = true, .piece_bytes = 4, .bits = 10}, packed),
              ElementsAre(511, 0, 512, 2));
  EXPECT_THAT(fetch({.number = Number::SScaled, .components = 3}, {{"2.0", -3}, {"2.1", 4}, {"2.2", 5}, {"2.3", 6}}),
              ElementsAre(-3, 4, 5, 1));
}

TEST(State, KeepsSampleRateWhenItsInputGoes) {
  const std::string fragment = R"(
      fragment sample_rate
      input @a interpolation=linear_sample
      return)";
  const Linked sampled({fragment});
  EXPECT_THAT(signature_rows(sampled[0].input_signature), ElementsAre("sv12 -.x"));
}

TEST(State, TracksHelpersBelowShaderModel66) {
  const std::string fragment_code = R"(
      discard true
      %h = is_helper
      %out = select %h, 1.0, 2.0)";
  const std::string shader = fragment_with("", fragment_code);
  EXPECT_EQ(count_live(Linked({shader})[0], Op::IsHelper), 1U);
  const std::string expected = R"(
      discard true
      store_output @0, 1.0
      return)";
  expect_shader(Linked({shader}, {.max_shader_model = 5})[0], expected);
}

TEST(State, RefusesAMeshWhoseTopologyDependsOnAnInstancedView) {
  const auto error_with = [](const std::string& count, linker::ViewSource source) {
    const std::string mesh =
        R"(
      mesh output_vertices=3 output_primitives=3 output_primitive=lines
      for # in 0123: output @p# built_in=position component=# arrayed
      for # in 01: output @i# built_in=primitive_index component=# rate=primitive arrayed type=i32 declared_float=false interpolation=constant
      input @view built_in=view_index type=i32 declared_float=false interpolation=constant
      %view = load_input @view
      %f = utof.f32 %view
      set_mesh_counts 3, $count
      %b = block
        %l = loop
          %k = param 0, %next
          %done = ieq %k, 3
          if %done
            exit %b
          end
          store_output @p0, %f, %k
          store_output @i0, 0, %k
          store_output @i1, %k, %k
          %next = iadd %k, 1
          repeat %l
        end
      end
      return)";
    return link_error({filled(mesh, {{"$count", count}})}, {.state = {.view_mask = 3, .view_source = source}});
  };
  EXPECT_EQ(error_with("3", linker::ViewSource::Native), "no error");
  EXPECT_THAT(error_with("%view", linker::ViewSource::Native), HasSubstr("may not depend on ViewIndex"));
  EXPECT_EQ(error_with("%view", linker::ViewSource::RuntimeData), "no error");
}

}  // namespace
}  // namespace dovetail::test
