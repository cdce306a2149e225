#include "adapter/request.h"

#include "adapter/newer_vulkan.h"
#include "adapter/viewports.h"

namespace dovetail::adapter {
namespace {

void describe_vertex_input(const dovetail_vk_state& values, Request& request, RequestLists& lists) {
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
    const uint32_t bit = from.binding < kVertexSlots ? 1U << from.binding : 0;
    if (per_instance) request.state.instance_rate_bindings |= bit;
    if (binding->stride % 4 != 0 || (values.unaligned_bindings & bit) != 0) request.state.unaligned_bindings |= bit;
    const size_t count = request.attributes.size();
    lists.attributes[count] = {{from.location, from.binding, static_cast<uint32_t>(from.format), from.offset},
                               per_instance ? binding->divisor : 0};
    request.attributes = std::span(lists.attributes).first(count + 1);
  }
  request.state.point_topology = values.topology == VK_PRIMITIVE_TOPOLOGY_POINT_LIST ? 1 : 0;
  request.state.topology = DOVETAIL_TOPOLOGY_FROM_VK(values.topology) |
                           (values.primitive_restart_enable != VK_FALSE ? DOVETAIL_TOPOLOGY_RESTART : 0);
}

uint32_t depth_bits_of(const dovetail_vk_state& values) {
  if (values.depth_bias_representation == kBiasIsDepth) return 0;
  switch (values.depth_format) {
    case VK_FORMAT_D16_UNORM:
    case VK_FORMAT_D16_UNORM_S8_UINT: return 16;
    case VK_FORMAT_X8_D24_UNORM_PACK32:
    case VK_FORMAT_D24_UNORM_S8_UINT: return 24;
    // A float's 23 bits of mantissa, and one more.
    default: return values.depth_bias_representation == kBiasInUnormSteps ? 24 : 32;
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
void describe_viewports(const PipelineObject& pipeline, const dovetail_vk_state& values, Request& request,
                        RequestLists& lists) {
  dovetail_pipeline_state& state = request.state;
  const std::span given = viewports_of(values);
  lists.viewports[0] = {0, 0, 1, 1, 0, 1};  // The guess.
  for (size_t i = 0; i < given.size(); ++i) lists.viewports[i] = std::bit_cast<dovetail_viewport>(for_d3d12(given[i]));
  request.viewports = std::span(lists.viewports).first(std::max<size_t>(given.size(), 1));
  const Flips flips = flips_of(given);
  const bool dynamic = pipeline.state.is_dynamic(VK_DYNAMIC_STATE_VIEWPORT) ||
                       pipeline.state.is_dynamic(VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT);
  state.flip_y = dynamic && (pipeline.stage_mask & DOVETAIL_STAGE_MESH) == 0 ? DOVETAIL_FLIP_DYNAMIC : flips.y;
  state.flip_z = flips.z;
}

void describe_rasterisation(const dovetail_vk_state& values, Request& request) {
  dovetail_pipeline_state& state = request.state;
  if (values.line_stipple_enable != VK_FALSE) fail(DOVETAIL_ERROR_UNSUPPORTED, "D3D12 has no stippled lines");
  if (values.polygon_mode == VK_POLYGON_MODE_FILL_RECTANGLE_NV) {
    fail(DOVETAIL_ERROR_UNSUPPORTED, "D3D12 lacks the polygon mode of VK_NV_fill_rectangle");
  }
  state.provoking_vertex_last = values.provoking_vertex == VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT ? 1 : 0;
  state.rasterized_stream = values.rasterization_stream;
  state.depth_minus_one_to_one = values.depth_negative_one_to_one;
  state.point_polygon_mode = values.polygon_mode == VK_POLYGON_MODE_POINT ? 1 : 0;
  state.cull_mode = values.cull_mode;
  state.front_face = values.front_face;
  state.depth_bias = values.depth_bias_enable;
  if (values.depth_bias_enable == VK_FALSE) return;
  request.depth_bias = {values.depth_bias_constant_factor, values.depth_bias_clamp, values.depth_bias_slope_factor,
                        depth_bits_of(values)};
}

void describe_outputs(const PipelineObject& pipeline, const dovetail_vk_state& values, dovetail_pipeline_state& state) {
  const std::array masks = pipeline.state.masked_components;
  std::ranges::copy(masks, state.masked_components);
  const bool writes_colour = (pipeline.stage_mask & DOVETAIL_STAGE_FRAGMENT) != 0 &&
                             std::ranges::any_of(masks, [](uint8_t masked) { return masked != 0xf; });
  state.depth_only = writes_colour ? 0 : 1;
  state.sample_shading = pipeline.state.sample_shading ? 1 : 0;
  state.alpha_to_coverage = values.alpha_to_coverage_enable;
  state.alpha_to_one = values.alpha_to_one_enable;
  state.dual_source_blend = values.blend_enable != VK_FALSE && uses_second_source(values.blend_equation) ? 1 : 0;
}

// What this does not clear always counts, so a new field can cost a variant but never give a wrong one.
Request only_what_matters(Request request, dovetail_state_mask matters) {
  dovetail_pipeline_state& state = request.state;
  const auto clear_unless = [&](dovetail_state_mask part, auto&... fields) {
    if ((matters & part) == 0) ((fields = {}), ...);
  };
  clear_unless(DOVETAIL_STATE_VERTEX_INPUT, request.attributes, state.instance_rate_bindings, state.unaligned_bindings);
  clear_unless(DOVETAIL_STATE_TOPOLOGY, state.topology, state.point_topology);
  clear_unless(DOVETAIL_STATE_DOMAIN_ORIGIN, state.lower_left_domain_origin);
  clear_unless(DOVETAIL_STATE_VIEWPORTS, request.viewports);
  clear_unless(DOVETAIL_STATE_POLYGON_MODE, state.point_polygon_mode);
  clear_unless(DOVETAIL_STATE_CULL_MODE, state.cull_mode);
  clear_unless(DOVETAIL_STATE_FRONT_FACE, state.front_face);
  clear_unless(DOVETAIL_STATE_DEPTH_BIAS, state.depth_bias, request.depth_bias);
  clear_unless(DOVETAIL_STATE_PROVOKING_VERTEX, state.provoking_vertex_last);
  clear_unless(DOVETAIL_STATE_RASTERIZED_STREAM, state.rasterized_stream);
  clear_unless(DOVETAIL_STATE_ALPHA_TO_COVERAGE, state.alpha_to_coverage);
  clear_unless(DOVETAIL_STATE_ALPHA_TO_ONE, state.alpha_to_one);
  clear_unless(DOVETAIL_STATE_DUAL_SOURCE_BLEND, state.dual_source_blend);
  return request;
}

template <class T>
bool have_same_bytes(std::span<const T> first, std::span<const T> second) {
  return first.size() == second.size() &&
         (first.empty() || std::memcmp(first.data(), second.data(), first.size_bytes()) == 0);
}

}  // namespace

bool are_alike(const Request& first, const Request& second, dovetail_state_mask matters) {
  const Request a = only_what_matters(first, matters);
  const Request b = only_what_matters(second, matters);
  return have_same_bytes(std::span(&a.state, 1), std::span(&b.state, 1)) &&
         have_same_bytes(std::span(&a.depth_bias, 1), std::span(&b.depth_bias, 1)) &&
         have_same_bytes(a.attributes, b.attributes) && have_same_bytes(a.viewports, b.viewports);
}

dovetail_vk_state values_at_draw(const PipelineObject& pipeline, const dovetail_vk_state* set) {
  return set != nullptr ? pipeline.state.at_draw(read_sized(set, "state")) : pipeline.state.values;
}

Request make_request(const PipelineObject& pipeline, const dovetail_vk_state& values, RequestLists& lists) {
  Request request;
  dovetail_pipeline_state& state = request.state;
  if (pipeline.parts == 0) {
    state.dispatch_base = pipeline.has_flag(VK_PIPELINE_CREATE_DISPATCH_BASE_BIT) ? 1 : 0;
    return request;
  }
  const dovetail_vk_device_desc& device = pipeline.device->desc;
  state.draw_bases = device.draw_bases;
  state.large_points = device.one_pixel_points != 0 ? DOVETAIL_LARGE_POINTS_CLAMP : DOVETAIL_LARGE_POINTS_EXPAND;
  state.view_mask = values.view_mask;
  state.view_index_from_runtime_data = values.view_mask != 0 ? device.draw_each_view : 0;
  state.max_point_size = device.max_point_size;
  state.can_capture_apart = device.can_capture_apart;
  if ((pipeline.stage_mask & DOVETAIL_STAGE_VERTEX) != 0) describe_vertex_input(values, request, lists);
  if ((pipeline.stage_mask & DOVETAIL_STAGE_TESS_CONTROL) != 0) {
    state.patch_size = values.patch_control_points;
    state.lower_left_domain_origin = values.domain_origin == VK_TESSELLATION_DOMAIN_ORIGIN_LOWER_LEFT ? 1 : 0;
  }
  state.rasterizer_discard = pipeline.state.discards ? 1 : 0;
  if (pipeline.state.discards) return request;
  describe_viewports(pipeline, values, request, lists);
  describe_rasterisation(values, request);
  describe_outputs(pipeline, values, state);
  return request;
}

}  // namespace dovetail::adapter
