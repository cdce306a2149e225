// Shader modules, and the stages that name them.
#pragma once

#include "adapter/object.h"

namespace dovetail::adapter {

// What the result points to is `owner`'s.
dovetail_stage_desc describe_stage(const Device& device, const VkPipelineShaderStageCreateInfo& info, Object& owner);

}  // namespace dovetail::adapter
