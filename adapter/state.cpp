#include "adapter/state.h"

namespace dovetail::adapter {
namespace {

using Values = dovetail_vk_state;

template <auto... Fields>
void copy_fields([[maybe_unused]] const Values& from, [[maybe_unused]] Values& to) {
  ((to.*Fields = from.*Fields), ...);
}

struct StateRow {
  VkDynamicState state;
  Parts part;
  void (*copy)(const Values& from, Values& to);
};

// The count stays the pipeline's. A draw that discards its primitives need not have set any.
void copy_viewports_if_set(const Values& from, Values& to) {
  if (from.viewports != nullptr) to.viewports = from.viewports;
}

constexpr StateRow kStates[] = {
    {VK_DYNAMIC_STATE_VERTEX_INPUT_EXT, kVertexInput,
     copy_fields<&Values::vertex_bindings, &Values::vertex_binding_count, &Values::vertex_attributes,
                 &Values::vertex_attribute_count>},
    {VK_DYNAMIC_STATE_PRIMITIVE_TOPOLOGY, kVertexInput, copy_fields<&Values::topology>},
    {VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE, kVertexInput, copy_fields<&Values::primitive_restart_enable>},
    {VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE, kVertexInput, copy_fields<>},
    {VK_DYNAMIC_STATE_VIEWPORT, kPreRasterisation, copy_viewports_if_set},
    {VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT, kPreRasterisation, copy_fields<&Values::viewports, &Values::viewport_count>},
    {VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT, kPreRasterisation, copy_fields<&Values::patch_control_points>},
    {VK_DYNAMIC_STATE_TESSELLATION_DOMAIN_ORIGIN_EXT, kPreRasterisation, copy_fields<&Values::domain_origin>},
    {VK_DYNAMIC_STATE_DEPTH_CLIP_NEGATIVE_ONE_TO_ONE_EXT, kPreRasterisation,
     copy_fields<&Values::depth_negative_one_to_one>},
    {VK_DYNAMIC_STATE_POLYGON_MODE_EXT, kPreRasterisation, copy_fields<&Values::polygon_mode>},
    {VK_DYNAMIC_STATE_CULL_MODE, kPreRasterisation, copy_fields<&Values::cull_mode>},
    {VK_DYNAMIC_STATE_FRONT_FACE, kPreRasterisation, copy_fields<&Values::front_face>},
    {VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE, kPreRasterisation, copy_fields<&Values::depth_bias_enable>},
    {VK_DYNAMIC_STATE_DEPTH_BIAS, kPreRasterisation,
     copy_fields<&Values::depth_bias_constant_factor, &Values::depth_bias_clamp, &Values::depth_bias_slope_factor,
                 &Values::depth_bias_representation>},
    {VK_DYNAMIC_STATE_PROVOKING_VERTEX_MODE_EXT, kPreRasterisation, copy_fields<&Values::provoking_vertex>},
    {VK_DYNAMIC_STATE_RASTERIZATION_STREAM_EXT, kPreRasterisation, copy_fields<&Values::rasterization_stream>},
    {VK_DYNAMIC_STATE_LINE_STIPPLE_ENABLE_EXT, kPreRasterisation, copy_fields<&Values::line_stipple_enable>},
    {VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE, kPreRasterisation, copy_fields<>},
    // No pipeline can make these two dynamic, but shader objects take them from the render pass.
    {VK_DYNAMIC_STATE_MAX_ENUM, kPreRasterisation, copy_fields<&Values::view_mask>},
    {VK_DYNAMIC_STATE_MAX_ENUM, kFragmentOutput, copy_fields<&Values::depth_format>},
    {VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT, kFragmentShader | kFragmentOutput, copy_fields<>},
    {VK_DYNAMIC_STATE_ALPHA_TO_COVERAGE_ENABLE_EXT, kFragmentOutput, copy_fields<&Values::alpha_to_coverage_enable>},
    {VK_DYNAMIC_STATE_ALPHA_TO_ONE_ENABLE_EXT, kFragmentOutput, copy_fields<&Values::alpha_to_one_enable>},
    {VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT, kFragmentOutput, copy_fields<&Values::blend_enable>},
    {VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT, kFragmentOutput, copy_fields<&Values::blend_equation>},
    {VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT, kFragmentOutput, copy_fields<>},
    {VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT, kFragmentOutput, copy_fields<>},
};
constexpr uint32_t kStateCount = std::size(kStates);
static_assert(kStateCount < 32);

uint32_t bit_of_state(VkDynamicState state, Parts parts) {
  for (uint32_t row = 0; row < kStateCount; ++row) {
    if (kStates[row].state == state && (kStates[row].part & parts) != 0) return 1U << row;
  }
  return 0;
}

}  // namespace

GraphicsState::GraphicsState() {
  values.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;
  values.patch_control_points = DOVETAIL_PATCH_SIZE_FROM_SHADER;
}

void GraphicsState::make_all_dynamic() { dynamic_ = (1U << kStateCount) - 1; }

void GraphicsState::make_dynamic(std::span<const VkDynamicState> states, Parts parts) {
  for (const VkDynamicState state : states) dynamic_ |= bit_of_state(state, parts);
}

bool GraphicsState::is_dynamic(VkDynamicState state) const { return (dynamic_ & bit_of_state(state, kAllParts)) != 0; }

void GraphicsState::take_parts(const GraphicsState& library, Parts parts) {
  for (uint32_t row = 0; row < kStateCount; ++row) {
    if ((kStates[row].part & parts) == 0) continue;
    kStates[row].copy(library.values, values);
    dynamic_ |= library.dynamic_ & 1U << row;
  }
  if ((parts & kPreRasterisation) != 0) discards = library.discards;
  if ((parts & kFragmentOutput) != 0) masked_components = library.masked_components;
  sample_shading |= library.sample_shading;
}

dovetail_vk_state GraphicsState::at_draw(const dovetail_vk_state& set) const {
  dovetail_vk_state result = values;
  result.unaligned_bindings = set.unaligned_bindings;
  for (uint32_t rows = dynamic_; rows != 0; rows &= rows - 1) kStates[std::countr_zero(rows)].copy(set, result);
  return result;
}

}  // namespace dovetail::adapter
