// Vulkan's viewports may run either way in Y and in depth, and its Y points down. D3D12's run one way, with Y up.
#pragma once

#include <dovetail_vulkan.h>

#include <span>

namespace dovetail::adapter {

// A bit for each viewport. Those past the last follow the first, so that viewports that agree give none or all.
struct Flips {
  uint32_t y = 0;
  uint32_t z = 0;
};

std::span<const VkViewport> viewports_of(const dovetail_vk_state& values);

VkViewport for_d3d12(const VkViewport& from);

// With no viewports, those of the usual one.
Flips flips_of(std::span<const VkViewport> viewports);

}  // namespace dovetail::adapter
