#include "adapter/request.h"

#include "adapter/viewports.h"

namespace dovetail::adapter {
namespace {

void describe_vertex_input(const dovetail_vk_state& values, Request& request) {
  const std::span bindings = array_of(values.vertex_bindings, values.vertex_binding_count, "vertex_bindings");
  if (values.vertex_attribute_count > kVertexSlots)
    fail(DOVETAIL_ERROR_OVER_LIMIT, "D3D12 has only 32 vertex attributes");
  for (const auto& from : array_of(values.vertex_attributes, values.vertex_attribute_count, "vertex_attributes")) {
    const auto binding = std::ranges::find(bindings, from.binding, &VkVertexInputBindingDescription2EXT::binding);
    if (binding == bindings.end()) {
      fail(DOVETAIL_ERROR_INVALID, "vertex location %u is in binding %u, which is not described", from.location,
           from.binding);
    }
    const bool per_instance = binding->inputRate == VK_VERTEX_INPUT_RATE_INSTANCE;
    if (per_instance && from.binding < kVertexSlots) request.state.instance_rate_bindings |= 1U << from.binding;
    request.attribute_room[request.attribute_count++] = {
        {from.location, from.binding, static_cast<uint32_t>(from.format), from.offset},
        per_instance ? binding->divisor : 0};
  }
}

bool uses_second_source(const VkColorBlendEquationEXT& blend) {
  return std::ranges::any_of(std::array{blend.srcColorBlendFactor, blend.dstColorBlendFactor, blend.srcAlphaBlendFactor,
                                        blend.dstAlphaBlendFactor},
                             [](VkBlendFactor factor) {
                               return factor >= VK_BLEND_FACTOR_SRC1_COLOR &&
                                      factor <= VK_BLEND_FACTOR_ONE_MINUS_SRC1_ALPHA;
                             });
}

// Applications differ in which way Y runs, so a dynamic viewport's Y is left to runtime data. Few reverse the depths,
// so those few get a variant, and the rest pay nothing. A mesh shader cannot always flip by runtime data.
void describe_flips(const PipelineObject& pipeline, const dovetail_vk_state& values, dovetail_pipeline_state& state) {
  const Flips flips = flips_of(viewports_of(values));
  const bool dynamic = pipeline.state.is_dynamic(VK_DYNAMIC_STATE_VIEWPORT) ||
                       pipeline.state.is_dynamic(VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
  state.flip_y = dynamic && (pipeline.stage_mask & DOVETAIL_STAGE_MESH) == 0 ? DOVETAIL_FLIP_DYNAMIC : flips.y;
  state.flip_z = flips.z;
}

void describe_rasterisation(const dovetail_vk_state& values, dovetail_pipeline_state& state) {
  if (values.line_stipple_enable != VK_FALSE) fail(DOVETAIL_ERROR_UNSUPPORTED, "D3D12 has no stippled lines");
  if (values.polygon_mode == VK_POLYGON_MODE_FILL_RECTANGLE_NV) {
    fail(DOVETAIL_ERROR_UNSUPPORTED, "D3D12 lacks the polygon mode of VK_NV_fill_rectangle");
  }
  if (values.provoking_vertex != VK_PROVOKING_VERTEX_MODE_FIRST_VERTEX_EXT || values.rasterization_stream != 0) {
    fail(DOVETAIL_ERROR_UNSUPPORTED, "only the first vertex can provoke, and only stream 0 can be rasterised");
  }
  state.depth_minus_one_to_one = values.depth_negative_one_to_one;
  state.point_polygon_mode = values.polygon_mode == VK_POLYGON_MODE_POINT ? 1 : 0;
  state.cull_mode = values.cull_mode;
  state.front_face = values.front_face;
  state.depth_bias = values.depth_bias_enable;
}

void describe_outputs(const PipelineObject& pipeline, const dovetail_vk_state& values, dovetail_pipeline_state& state) {
  if (values.alpha_to_one_enable != VK_FALSE) fail(DOVETAIL_ERROR_UNSUPPORTED, "D3D12 has no alpha-to-one");
  const std::array masks = pipeline.state.masked_components;
  std::ranges::copy(masks, state.masked_components);
  const bool writes_colour = (pipeline.stage_mask & DOVETAIL_STAGE_FRAGMENT) != 0 &&
                             std::ranges::any_of(masks, [](uint8_t masked) { return masked != 0xf; });
  state.depth_only = writes_colour ? 0 : 1;
  state.sample_shading = pipeline.state.sample_shading ? 1 : 0;
  state.alpha_to_coverage = values.alpha_to_coverage_enable;
  state.dual_source_blend = values.blend_enable != VK_FALSE && uses_second_source(values.blend_equation) ? 1 : 0;
}

}  // namespace

dovetail_vk_state values_at_draw(const PipelineObject& pipeline, const dovetail_vk_state* set) {
  return set != nullptr ? pipeline.state.at_draw(read_sized(set, "state")) : pipeline.state.values;
}

Request make_request(const PipelineObject& pipeline, const dovetail_vk_state& values) {
  Request request;  // Its room is left as it is, since this runs at each draw.
  request.attribute_count = 0;
  dovetail_pipeline_state& state = request.state = {};
  if (pipeline.parts == 0) {
    state.dispatch_base = pipeline.has_flag(VK_PIPELINE_CREATE_DISPATCH_BASE_BIT) ? 1 : 0;
    return request;
  }
  const dovetail_vk_device_desc& device = pipeline.device->desc;
  state.draw_bases = device.draw_bases;
  state.large_points = device.one_pixel_points != 0 ? DOVETAIL_LARGE_POINTS_CLAMP : DOVETAIL_LARGE_POINTS_EXPAND;
  state.view_mask = values.view_mask;
  state.view_index_from_runtime_data = values.view_mask != 0 ? device.draw_each_view : 0;
  if ((pipeline.stage_mask & DOVETAIL_STAGE_VERTEX) != 0) {
    describe_vertex_input(values, request);
    state.point_topology = values.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST ? 1 : 0;
  }
  if ((pipeline.stage_mask & DOVETAIL_STAGE_TESS_CONTROL) != 0) {
    state.patch_size = values.patch_control_points;
    state.lower_left_domain_origin = values.domain_origin == VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT ? 1 : 0;
  }
  state.rasterizer_discard = pipeline.state.discards ? 1 : 0;
  if (pipeline.state.discards) return request;
  describe_flips(pipeline, values, state);
  describe_rasterisation(values, state);
  describe_outputs(pipeline, values, state);
  return request;
}

}  // namespace dovetail::adapter
