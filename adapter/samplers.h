// Immutable samplers, some of whose work falls to the shaders.
#pragma once

#include "adapter/object.h"

namespace dovetail::adapter {

// What `binding` comes to point to is `owner`'s.
void describe_immutable_samplers(const Device& device, const VkDescriptorSetLayoutBinding& from, Object& owner,
                                 dovetail_binding_desc& binding);

}  // namespace dovetail::adapter
