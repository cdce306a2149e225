#include "linker/report/dependence.h"

#include <algorithm>

#include "linker/lower/coverage.h"
#include "linker/lower/points.h"
#include "linker/ports.h"
#include "linker/primitives/planning.h"

namespace dovetail::linker {
namespace {

constexpr uint32_t bits_if(bool condition, uint32_t bits) { return condition ? bits : 0; }

uint32_t input_dependences(const Unit& unit) {
  uint32_t bits = 0;
  for (const PortId id : unit.shader->inputs.ids()) {
    if (!unit.reads(id)) continue;
    const BuiltIn built_in = unit.shader->inputs[id].built_in;
    bits |= bits_if(built_in == BuiltIn::None && unit.stage() == Stage::Vertex, kOnVertexInput);
    // An input attachment is read from the layer only without multiview.
    bits |= bits_if(built_in == BuiltIn::ViewIndex || built_in == BuiltIn::Layer, kOnViewMask);
  }
  const bool is_laid_out_by_location = unit.producer == nullptr && unit.stage() != Stage::Vertex;
  return bits | bits_if(is_laid_out_by_location && !ir::has_workgroups(unit.stage()), kOnViewMask);
}

uint32_t tessellation_dependences(const Unit& unit) {
  const ir::Modes& modes = unit.shader->modes;
  if (unit.stage() == Stage::TessEval) return bits_if(unit.producer == nullptr, kOnPatchSize | kOnTessellation);
  const bool is_wound = modes.domain != ir::TessDomain::Isolines && !modes.point_mode;
  return kOnPatchSize | bits_if(is_wound, kOnDomainOrigin) | bits_if(unit.consumer == nullptr, kOnTessellation);
}

// For the last stage given before the rasteriser: what decides whether its primitives are redrawn.
uint32_t primitive_dependences(const Pipeline& pipeline, const Unit& last) {
  const PipelineState& state = pipeline.state;
  const Shader& shader = *last.shader;
  const Shader* fragment = known_fragment_shader(pipeline);
  const bool shows_provoking =
      shader.stage != Stage::TessEval && (has_flat_varyings(shader, fragment) || tells_vertices_apart(fragment));
  if (shader.stage != Stage::Vertex) {
    const uint32_t vertices = vertices_of(output_topology(state, shader));
    return bits_if(vertices == 3, kOnPolygonMode) | bits_if(vertices > 1 && shows_provoking, kOnProvokingVertex) |
           bits_if(shader.stage == Stage::Geometry, kOnRasterizedStream);
  }
  const bool has_size = state.large_points != LargePoints::Clamp &&
                        last.writes(find_port(shader.outputs, BuiltIn::PointSize)) && may_size_points(shader);
  const bool tells_topologies_apart =
      has_size || last.open_outputs || state.point_polygon_mode || (state.last_vertex_provokes && shows_provoking);
  return kOnPolygonMode | bits_if(shows_provoking, kOnProvokingVertex) | bits_if(tells_topologies_apart, kOnTopology);
}

uint32_t rasterizer_dependences(const Pipeline& pipeline, const Unit& unit) {
  const PipelineState& state = pipeline.state;
  const bool draws_corners = unit.redrawing == Redrawing::AsCorners;
  const bool chooses_viewport = unit.writes(find_port(unit.shader->outputs, BuiltIn::ViewportIndex));
  const bool measures_points = unit.expands_points || needs_point_coordinates(state, unit);
  return kOnDepthRange | bits_if(!state.flip_y.from_runtime_data, kOnFlipY) |
         bits_if(!state.flip_z.from_runtime_data, kOnFlipZ) |
         bits_if(state.view_source != ViewSource::Native || (unit.stage() == Stage::Mesh), kOnViewMask) |
         bits_if(state.depth_only && unit.consumer == nullptr, kOnColorWrites) |
         bits_if(draws_corners, kOnCullMode | kOnFrontFace | kOnDepthBias | kOnProvokingVertex) |
         bits_if(unit.expands_points, kOnFrontFace) |
         bits_if((draws_corners && state.depth_bias) || (chooses_viewport && measures_points), kOnViewports);
}

uint32_t fragment_dependences(const PipelineState& state, const Unit& fragment) {
  const ir::Ports& outputs = fragment.shader->outputs;
  const bool has_alpha = std::ranges::any_of(outputs, is_first_colour);
  const bool is_pruned =
      std::ranges::any_of(outputs, [](const Port& port) { return port.built_in == BuiltIn::None && !port.needed; });
  const bool writes_mask = fragment.writes(find_port(outputs, BuiltIn::SampleMask));
  return kOnSampleShading | bits_if(has_alpha, kOnAlphaToOne) |
         bits_if(is_pruned, kOnColorWrites | kOnDualSourceBlend) |
         bits_if(has_alpha && (is_pruned || writes_mask || state.alpha_to_one), kOnAlphaToCoverage);
}

}  // namespace

uint32_t find_state_dependences(const Pipeline& pipeline, const Unit& unit) {
  const Stage stage = unit.stage();
  if (stage != Stage::Fragment && !has_any(stage, ir::kBeforeRasteriser)) return 0;
  uint32_t bits = input_dependences(unit);
  if (stage == Stage::TessControl || stage == Stage::TessEval) bits |= tessellation_dependences(unit);
  if (takes_assembled_triangles(pipeline, unit))
    bits |= kOnProvokingVertex | bits_if(pipeline.state.last_vertex_provokes, kOnTopology);
  if (pipeline.state.rasterizer_discard) return bits | kOnRasterizerDiscard;
  if (stage == Stage::Fragment) return bits | fragment_dependences(pipeline.state, unit);
  const bool feeds_added_stage = &unit != &pipeline.units.back() && (&unit)[1].is_added;
  if (feeds_added_stage || (unit.feeds_rasterizer && !unit.is_added)) bits |= primitive_dependences(pipeline, unit);
  return bits | (unit.feeds_rasterizer ? rasterizer_dependences(pipeline, unit) : 0);
}

}  // namespace dovetail::linker
