// What we read of Vulkan that is newer than the oldest header that we build with, 1.3.239. From the registry, vk.xml.
#pragma once

#include <vulkan/vulkan_core.h>

namespace dovetail::adapter {

constexpr auto kShaderObjectType = static_cast<VkObjectType>(1000482000);

constexpr auto kCreateFlags2Type = static_cast<VkStructureType>(1000470005);
constexpr auto kAttachmentLocationsType = static_cast<VkStructureType>(1000232001);
constexpr auto kDepthBiasRepresentationType = static_cast<VkStructureType>(1000283002);
constexpr auto kBindingMappingType = static_cast<VkStructureType>(1000135006);
constexpr auto kCustomResolveType = static_cast<VkStructureType>(1000628002);
constexpr auto kClusterStructuresType = static_cast<VkStructureType>(1000569007);

// VkPipelineCreateFlagBits2.
constexpr uint64_t kPipelineDescriptorHeap = uint64_t{1} << 36;
constexpr uint64_t kPipeline64BitIndexing = uint64_t{1} << 43;

// VkShaderCreateFlagBitsEXT.
constexpr uint32_t kShaderVaryingSubgroupSize = 1U << 1;
constexpr uint32_t kShaderFullSubgroups = 1U << 2;
constexpr uint32_t kShaderDispatchBase = 1U << 4;
constexpr uint32_t kShaderDescriptorHeap = 1U << 10;
constexpr uint32_t kShader64BitIndexing = 1U << 15;

constexpr uint32_t kShaderCodeIsSpirv = 1;

// VkDepthBiasRepresentationEXT.
constexpr uint32_t kBiasInUnormSteps = 1;
constexpr uint32_t kBiasIsDepth = 2;

// VkDepthBiasRepresentationInfoEXT.
struct DepthBiasRepresentation {
  VkStructureType type;
  const void* next;
  uint32_t representation;
  VkBool32 exact;
};

// VkPipelineCreateFlags2CreateInfo.
struct CreateFlags2 {
  VkStructureType type;
  const void* next;
  uint64_t flags;
};

// VkRenderingAttachmentLocationInfo.
struct AttachmentLocations {
  VkStructureType type;
  const void* next;
  uint32_t count;
  const uint32_t* locations;
};

// VkShaderCreateInfoEXT.
struct ShaderCreateInfo {
  VkStructureType type;
  const void* next;
  uint32_t flags;
  VkShaderStageFlagBits stage;
  VkShaderStageFlags next_stage;
  uint32_t code_type;
  size_t code_size;
  const void* code;
  const char* name;
  uint32_t set_layout_count;
  const VkDescriptorSetLayout* set_layouts;
  uint32_t push_constant_range_count;
  const VkPushConstantRange* push_constant_ranges;
  const VkSpecializationInfo* specialization;
};

}  // namespace dovetail::adapter
