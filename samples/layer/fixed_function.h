// The half of a graphics pipeline that is not shaders: Vulkan's state under D3D12's names.
#pragma once

#include "samples/layer/objects.h"

namespace layer {

// The structure of this type in a pNext chain, or null.
template <class Info>
const Info* find_in_chain(const void* chain, VkStructureType type) {
  const auto* link = static_cast<const VkBaseInStructure*>(chain);
  while (link != nullptr && link->sType != type) link = link->pNext;
  return reinterpret_cast<const Info*>(link);
}

// All but the root signature, the shaders and the input layout. It refuses what the layer lacks, so call it first.
D3D12_GRAPHICS_PIPELINE_STATE_DESC describe_fixed_function(const VkGraphicsPipelineCreateInfo& info);

DrawState describe_draw_state(const VkGraphicsPipelineCreateInfo& info);

}  // namespace layer
