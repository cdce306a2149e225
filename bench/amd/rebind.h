// Gives every descriptor of a module a binding of its own in set 0, so that all translators' output gets a like layout.
#pragma once

#include <vulkan/vulkan.h>

#include <vector>

namespace dovetail::bench {

using Words = std::vector<uint32_t>;
using Bindings = std::vector<VkDescriptorSetLayoutBinding>;

// The module must be valid. Its bindings are added to `bindings`.
Words read_rebound(const char* path, Bindings& bindings);

}  // namespace dovetail::bench
