// What shaders depend on in a render pass, or in the dynamic rendering that stands for one.
#pragma once

#include "adapter/object.h"

namespace dovetail::adapter {

constexpr uint32_t kColorTargets = 8;

struct Subpass {
  uint32_t view_mask = 0;
  uint32_t attached = 0;  // Bit n: there is a colour attachment n.
  VkFormat depth_format = VK_FORMAT_UNDEFINED;
};

// The formats of dynamic rendering are read only `with_formats`: otherwise Vulkan ignores them.
Subpass subpass_of(const Device& device, const VkGraphicsPipelineCreateInfo& info, bool with_formats);

}  // namespace dovetail::adapter
