// The half of a graphics pipeline that is not shaders: Vulkan's state under D3D12's names.
#pragma once

#include "samples/layer/objects.h"

namespace layer {

// All but the root signature, the shaders and the input layout. It refuses what the layer lacks, so call it first.
D3D12_GRAPHICS_PIPELINE_STATE_DESC describe_fixed_function(const VkGraphicsPipelineCreateInfo& info);

DrawState describe_draw_state(const VkGraphicsPipelineCreateInfo& info);

}  // namespace layer
