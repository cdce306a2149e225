#include "service/result/reflection.h"

#include <algorithm>
#include <array>
#include <cstddef>

#include "service/api/boundary.h"
#include "service/api/vertex_formats.h"
#include "service/result/resources.h"

namespace dovetail::service {
namespace {

constexpr bool is_at(size_t offset, linker::RuntimeWord word) { return offset == static_cast<size_t>(word) * 4; }
using Graphics = dovetail_graphics_runtime_data;
static_assert(is_at(offsetof(Graphics, flip_mask), linker::RuntimeWord::FlipMask));
static_assert(is_at(offsetof(Graphics, view_index), linker::RuntimeWord::ViewIndex));
static_assert(is_at(offsetof(Graphics, group_count), linker::RuntimeWord::MeshGroupCount));
static_assert(is_at(offsetof(Graphics, viewport_x), linker::RuntimeWord::ViewportOrigin));
static_assert(is_at(offsetof(dovetail_compute_runtime_data, base_group), linker::RuntimeWord::BaseGroup));

struct StateName {
  uint32_t bit;
  const char* name;
};

// The linker's bits are the public ones.
template <uint32_t kInternal, uint32_t kPublic>
constexpr StateName state_name(const char* name) {
  static_assert(kInternal == kPublic);
  return {kPublic, name};
}

constexpr std::array kStateNames = {
    state_name<linker::kOnVertexInput, DOVETAIL_STATE_VERTEX_INPUT>("vertex-input"),
    state_name<linker::kOnTopology, DOVETAIL_STATE_TOPOLOGY>("topology"),
    state_name<linker::kOnPatchSize, DOVETAIL_STATE_PATCH_SIZE>("patch-size"),
    state_name<linker::kOnDomainOrigin, DOVETAIL_STATE_DOMAIN_ORIGIN>("domain-origin"),
    state_name<linker::kOnTessellation, DOVETAIL_STATE_TESSELLATION>("tessellation"),
    state_name<linker::kOnFlipY, DOVETAIL_STATE_FLIP_Y>("flip-y"),
    state_name<linker::kOnFlipZ, DOVETAIL_STATE_FLIP_Z>("flip-z"),
    state_name<linker::kOnDepthRange, DOVETAIL_STATE_DEPTH_RANGE>("depth-range"),
    state_name<linker::kOnViewports, DOVETAIL_STATE_VIEWPORTS>("viewports"),
    state_name<linker::kOnViewMask, DOVETAIL_STATE_VIEW_MASK>("view-mask"),
    state_name<linker::kOnPolygonMode, DOVETAIL_STATE_POLYGON_MODE>("polygon-mode"),
    state_name<linker::kOnCullMode, DOVETAIL_STATE_CULL_MODE>("cull-mode"),
    state_name<linker::kOnFrontFace, DOVETAIL_STATE_FRONT_FACE>("front-face"),
    state_name<linker::kOnDepthBias, DOVETAIL_STATE_DEPTH_BIAS>("depth-bias"),
    state_name<linker::kOnProvokingVertex, DOVETAIL_STATE_PROVOKING_VERTEX>("provoking-vertex"),
    state_name<linker::kOnRasterizedStream, DOVETAIL_STATE_RASTERIZED_STREAM>("rasterized-stream"),
    state_name<linker::kOnRasterizerDiscard, DOVETAIL_STATE_RASTERIZER_DISCARD>("rasterizer-discard"),
    state_name<linker::kOnSampleShading, DOVETAIL_STATE_SAMPLE_SHADING>("sample-shading"),
    state_name<linker::kOnAlphaToCoverage, DOVETAIL_STATE_ALPHA_TO_COVERAGE>("alpha-to-coverage"),
    state_name<linker::kOnAlphaToOne, DOVETAIL_STATE_ALPHA_TO_ONE>("alpha-to-one"),
    state_name<linker::kOnDualSourceBlend, DOVETAIL_STATE_DUAL_SOURCE_BLEND>("dual-source-blend"),
    state_name<linker::kOnColorWrites, DOVETAIL_STATE_COLOR_WRITES>("color-writes"),
};

// Sets one of the public pairs of pointer and count.
template <class Public, class Items, class Describe>
void describe_all(ir::Arena& arena, const Public*& pointer, uint32_t& count, const Items& items, Describe describe) {
  const std::span described = arena.make_span<Public>(items.size());
  std::ranges::transform(items, described.begin(), describe);
  pointer = described.data();
  count = ir::size32(described);
}

const char* text_of(const ir::String& text) { return text.c_str(); }

dovetail_varying_report describe_varying(const linker::VaryingReport& varying) {
  return {varying.name.c_str(), varying.declared.c_str(), name_of(varying.fate), varying.placed.c_str(),
          varying.reason.c_str()};
}

const dovetail_report* describe_report(ir::Arena& arena, const linker::Report& report) {
  auto* described = arena.make<dovetail_report>();
  describe_all(arena, described->stages, described->stage_count, report.stages, [&](const linker::StageReport& stage) {
    dovetail_stage_report result{.stage = public_stage(stage.stage),
                                 .operations_before = stage.operations_before,
                                 .operations_after = stage.operations_after};
    describe_all(arena, result.notes, result.note_count, stage.notes, text_of);
    return result;
  });
  describe_all(arena, described->edges, described->edge_count, report.edges, [&](const linker::EdgeReport& edge) {
    dovetail_edge_report result{.producer = public_stage(edge.producer),
                                .consumer = public_stage(edge.consumer),
                                .rows_before = edge.rows_before,
                                .rows_after = edge.rows_after};
    describe_all(arena, result.varyings, result.varying_count, edge.varyings, describe_varying);
    return result;
  });
  describe_all(arena, described->ray_data, described->ray_data_count, report.ray_data,
               [&](const linker::RayDataReport& data) {
                 dovetail_ray_data_report result{.kind = data.channel,
                                                 .callers = data.callers.data(),
                                                 .callees = data.callees.data(),
                                                 .caller_count = ir::size32(data.callers),
                                                 .callee_count = ir::size32(data.callees),
                                                 .bytes_before = data.bytes_before,
                                                 .bytes_after = data.bytes_after};
                 describe_all(arena, result.fields, result.field_count, data.fields, describe_varying);
                 return result;
               });
  return described;
}

dovetail_shader describe_shader(const ir::Shader& shader, const dxil::Container& container) {
  dovetail_shader described{.code = container.bytes.data(),
                            .size = container.bytes.size(),
                            .features = container.features,
                            .stage = public_stage(shader.stage),
                            .shader_model = DOVETAIL_VERSION_OF(6, container.shader_model)};
  if (ir::has_workgroups(shader.stage)) std::ranges::copy(shader.modes.workgroup_size, described.workgroup_size);
  return described;
}

dovetail_stream_output describe_stream_output(const linker::StreamOutput& entry) {
  const char* name = entry.semantic ? dxil::semantic_name(*entry.semantic) : nullptr;
  return {entry.stream, name, entry.semantic_index, entry.first_component, entry.components, entry.buffer};
}

}  // namespace

dovetail_pipeline describe_pipeline(ir::Arena& arena, const dovetail_pipeline_desc& desc, const linker::Result& linked,
                                    std::span<const dxil::Container> containers) {
  dovetail_pipeline pipeline{};
  const std::span shaders = arena.make_span<dovetail_shader>(containers.size());
  for (size_t i = 0; i < shaders.size(); ++i) {
    shaders[i] = describe_shader(*linked.stages[i].shader, containers[i]);
    pipeline.shader_model = std::max(pipeline.shader_model, shaders[i].shader_model);
    pipeline.features |= shaders[i].features;
  }
  pipeline.shaders = shaders.data();
  pipeline.shader_count = ir::size32(shaders);

  describe_all(arena, pipeline.input_elements, pipeline.input_element_count, linked.vertex_inputs,
               [&](const linker::VertexInput& input) { return describe_vertex_input(input, desc); });
  describe_all(arena, pipeline.stream_outputs, pipeline.stream_output_count, linked.stream_outputs,
               describe_stream_output);
  describe_all(arena, pipeline.notices, pipeline.notice_count, linked.notices, text_of);
  std::ranges::copy(linked.stream_strides, pipeline.stream_strides);
  pipeline.runtime_data_words = linked.runtime_words;
  pipeline.rasterization_off = linked.rasterization_off;
  pipeline.points_expanded = linked.points_expanded;
  pipeline.depends_on = linked.state_dependences;
  pipeline.captures_apart = linked.captures_apart;
  pipeline.uses_buffer_addresses = linked.uses_buffer_addresses;
  if (desc.options.report != 0) pipeline.report = describe_report(arena, linked.report);
  describe_resources(arena, linked, desc.layout, pipeline);
  return pipeline;
}

}  // namespace dovetail::service

const char* dovetail_state_name(dovetail_state_mask state) {
  using namespace dovetail::service;
  for (const StateName& known : kStateNames) {
    if (known.bit == state) return known.name;
  }
  return nullptr;
}

const dovetail_shader* dovetail_pipeline_find_shader(const dovetail_pipeline* pipeline, dovetail_stage stage) {
  const std::span shaders(pipeline->shaders, pipeline->shader_count);
  const auto found = std::ranges::find(shaders, stage, &dovetail_shader::stage);
  return found != shaders.end() ? &*found : nullptr;
}

dovetail_bytecode dovetail_pipeline_bytecode(const dovetail_pipeline* pipeline, dovetail_stage stage) {
  const dovetail_shader* shader = dovetail_pipeline_find_shader(pipeline, stage);
  if (shader == nullptr || (stage == DOVETAIL_STAGE_FRAGMENT && pipeline->rasterization_off != 0)) return {};
  return {shader->code, shader->size};
}
