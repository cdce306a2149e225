// pNext chains.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstring>

namespace dovetail::adapter {

// By bytes, since the structures of a chain are of many types.
inline VkBaseInStructure head_of(const void* structure) {
  VkBaseInStructure head;
  std::memcpy(&head, structure, sizeof head);
  return head;
}

template <class Info>
const Info* find_in(const void* chain, VkStructureType type) {
  while (chain != nullptr && head_of(chain).sType != type) chain = head_of(chain).pNext;
  return static_cast<const Info*>(chain);
}

// Fails for a structure that would change the shaders and that we cannot honour.
void check_chain(const void* chain);

// The flags of a pipeline, from its chain if they are there. Checks them and the chain.
uint64_t pipeline_flags(const void* chain, VkPipelineCreateFlags flags);

}  // namespace dovetail::adapter
