#include "linker/cross_stage/pruning.h"

#include <algorithm>

#include "linker/ports.h"
#include "linker/primitives/spreading.h"

namespace dovetail::linker {
namespace {

// `has_both` says that the shader declares the two outputs that would be SV_Target1.
bool is_colour_needed(const PipelineState& state, const Port& port, bool has_both) {
  if (port.location >= kColorTargets || (port.blend_index != 0 && port.location != 0)) {
    fail(ErrorKind::Unsupported, port.word, "D3D12 has no colour output at location %u, index %u", port.location,
         port.blend_index);
  }
  const bool is_alpha = port.component == kAlpha;
  const uint32_t target = port.location + port.blend_index;
  if (target == 0 && is_alpha && state.alpha_to_coverage) return true;
  if (target == 1 && has_both && (port.blend_index != 0) != state.dual_source_blend) return false;
  const bool is_second_source = target == 1 && state.dual_source_blend;
  const uint32_t mask = state.depth_only ? 0 : state.color_write_masks[is_second_source ? 0 : port.location] & 15U;
  // Blending may use the alpha for any channel.
  return is_alpha ? mask != 0 : (mask >> port.component & 1U) != 0;
}

bool is_needed_by_fixed_function(const Pipeline& pipeline, const Unit& unit, const Port& port) {
  if (port.built_in == BuiltIn::PrimitiveIndex || is_tess_factor(*unit.shader, port)) return true;
  if (!unit.feeds_rasterizer) return false;
  if (is_captured(port) || port.built_in == BuiltIn::FrontFacing) return true;
  const Semantic semantic = output_semantic(unit, port);
  if (pipeline.state.rasterizer_discard) return semantic == Semantic::Position;
  return semantic != Semantic::User && semantic != Semantic::PrimitiveId;
}

bool may_be_read_by_unknown_stage(const Unit& unit, const Port& port) {
  if (port.stream != 0) return false;
  if (port.built_in == BuiltIn::PointSize) return unit.stage() != Stage::Geometry && unit.stage() != Stage::Mesh;
  return !is_tess_level(port.built_in);
}

// A position outside the clip volume is what keeps the rasteriser off, unless the layer has stream output to say so.
void drop_position_that_does_not_fit(Unit& geometry) {
  Shader& shader = *geometry.shader;
  const auto scalars = static_cast<uint64_t>(std::ranges::count_if(shader.outputs, &Port::needed));
  const auto is_captured_data = [](const Port& port) {
    return is_captured(port) && port.built_in != BuiltIn::Position;
  };
  if (scalars * shader.modes.output_vertices <= kGeometryScalars ||
      std::ranges::none_of(shader.outputs, is_captured_data))
    return;
  for (Port& port : shader.outputs) {
    if (port.built_in == BuiltIn::Position && !is_captured(port)) port.needed = false;
  }
}

}  // namespace

void prune_fragment_outputs(const PipelineState& state, Shader& shader) {
  const auto declares = [&](uint8_t location, uint8_t index) {
    return std::ranges::any_of(shader.outputs, [&](const Port& port) {
      return port.built_in == BuiltIn::None && port.location == location && port.blend_index == index;
    });
  };
  const bool has_both = declares(0, 1) && declares(1, 0);
  for (Port& port : shader.outputs) {
    if (port.built_in == BuiltIn::None) {
      port.needed = is_colour_needed(state, port, has_both);
    } else if (port.built_in == BuiltIn::SampleMask) {
      port.needed = port.component == 0;
    } else {
      // Depth and stencil that are written after their tests have no effect.
      port.needed = !shader.modes.early_fragment_tests;
    }
    port.needed = port.needed && !state.rasterizer_discard;
  }
}

void prune_outputs(const Pipeline& pipeline, Unit& unit) {
  for (Port& port : unit.shader->outputs) {
    port.needed = is_needed_by_fixed_function(pipeline, unit, port) ||
                  (unit.open_outputs && may_be_read_by_unknown_stage(unit, port));
  }
  unit.for_each_reader([&](PortId output, PortId) { unit.shader->outputs[output].needed = true; });
  if (unit.stage() == Stage::Geometry && pipeline.result.rasterization_off) drop_position_that_does_not_fit(unit);
  for (const PortId i : unit.shader->outputs.ids()) {
    if (unit.writes(i) && !unit.shader->outputs[i].needed) unit.liveness_is_stale = true;
  }
}

}  // namespace dovetail::linker
