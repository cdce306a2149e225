#include "adapter/viewports.h"

#include <cmath>

#include "adapter/request.h"

namespace dovetail::adapter {
namespace {

constexpr uint32_t kEveryViewport = (1U << DOVETAIL_VK_MAX_VIEWPORTS) - 1;

// None if the arguments are wrong, which dovetail_vk_get_variant reports.
std::span<const VkViewport> viewports_at_draw(const Object* pipeline, const dovetail_vk_state* set) noexcept {
  std::span<const VkViewport> viewports;
  guarded(nullptr, [&] { viewports = viewports_of(values_at_draw(as<PipelineObject>(pipeline), set)); });
  return viewports;
}

}  // namespace

std::span<const VkViewport> viewports_of(const dovetail_vk_state& values) {
  if (values.viewport_count > DOVETAIL_VK_MAX_VIEWPORTS) fail(DOVETAIL_ERROR_OVER_LIMIT, "D3D12 has only 16 viewports");
  return array_of(values.viewports, values.viewport_count, "viewports");
}

VkViewport for_d3d12(const VkViewport& from) {
  return {from.x,
          std::min(from.y, from.y + from.height),
          from.width,
          std::abs(from.height),
          std::min(from.minDepth, from.maxDepth),
          std::max(from.minDepth, from.maxDepth)};
}

Flips flips_of(std::span<const VkViewport> viewports) {
  if (viewports.empty()) return {kEveryViewport, 0};
  const auto mask_where = [&](auto flips) {
    uint32_t mask = flips(viewports[0]) ? kEveryViewport : 0;
    for (size_t i = 1; i < viewports.size(); ++i) mask ^= flips(viewports[i]) != flips(viewports[0]) ? 1U << i : 0;
    return mask;
  };
  return {mask_where([](const VkViewport& each) { return each.height > 0; }),
          mask_where([](const VkViewport& each) { return each.minDepth > each.maxDepth; })};
}

}  // namespace dovetail::adapter

using namespace dovetail::adapter;

uint32_t dovetail_vk_get_viewports(const dovetail_vk_object* pipeline, const dovetail_vk_state* state,
                                   VkViewport viewports[DOVETAIL_VK_MAX_VIEWPORTS]) {
  const std::span given = viewports_at_draw(pipeline, state);
  std::ranges::transform(given, viewports, for_d3d12);
  return static_cast<uint32_t>(given.size());
}

void dovetail_vk_fill_runtime_data(const dovetail_vk_object* pipeline, const dovetail_vk_state* state,
                                   dovetail_graphics_runtime_data* data) {
  const std::span given = viewports_at_draw(pipeline, state);
  const Flips flips = flips_of(given);
  data->flip_mask = flips.y | flips.z << DOVETAIL_VK_MAX_VIEWPORTS;
  const VkViewport first = given.empty() ? VkViewport{} : for_d3d12(given[0]);
  data->viewport_x = first.x;
  data->viewport_y = first.y;
  data->viewport_width = first.width;
  data->viewport_height = first.height;
}
