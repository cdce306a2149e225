// Samplers, some of whose work falls to the shaders.
#pragma once

#include "adapter/object.h"

namespace dovetail::adapter {

inline bool has_samplers(const VkDescriptorSetLayoutBinding& binding) {
  return binding.descriptorType == VK_DESCRIPTOR_TYPE_SAMPLER ||
         binding.descriptorType == VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER;
}

inline bool has_immutable_samplers(const VkDescriptorSetLayoutBinding& binding) {
  return has_samplers(binding) && binding.pImmutableSamplers != nullptr;
}

// Null unless the binding has samplers. What it points to is `owner`'s.
const dovetail_sampling_desc* describe_sampling(const Device& device, const VkDescriptorSetLayoutBinding& binding,
                                                Object& owner);

}  // namespace dovetail::adapter
