#include "adapter/chain.h"

#include <array>
#include <cstddef>

#include "adapter/boundary.h"
#include "adapter/newer_vulkan.h"

namespace dovetail::adapter {
namespace {

constexpr size_t kFirstField = sizeof(VkBaseInStructure);

// Applications chain some structures whether or not they use the feature. Those have a word that is then zero.
struct Refusal {
  VkStructureType type;
  const char* feature;
  size_t switch_offset = 0;
};

constexpr std::array kRefusals = {
    Refusal{VK_STRUCTURE_TYPE_PIPELINE_DISCARD_RECTANGLE_STATE_CREATE_INFO_EXT, "VK_EXT_discard_rectangles",
            offsetof(VkPipelineDiscardRectangleStateCreateInfoEXT, discardRectangleCount)},
    Refusal{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_W_SCALING_STATE_CREATE_INFO_NV, "VK_NV_clip_space_w_scaling",
            offsetof(VkPipelineViewportWScalingStateCreateInfoNV, viewportWScalingEnable)},
    Refusal{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_SWIZZLE_STATE_CREATE_INFO_NV, "VK_NV_viewport_swizzle"},
    Refusal{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_EXCLUSIVE_SCISSOR_STATE_CREATE_INFO_NV, "VK_NV_scissor_exclusive",
            offsetof(VkPipelineViewportExclusiveScissorStateCreateInfoNV, exclusiveScissorCount)},
    Refusal{VK_STRUCTURE_TYPE_PIPELINE_COVERAGE_TO_COLOR_STATE_CREATE_INFO_NV, "VK_NV_fragment_coverage_to_color",
            offsetof(VkPipelineCoverageToColorStateCreateInfoNV, coverageToColorEnable)},
    Refusal{VK_STRUCTURE_TYPE_PIPELINE_COVERAGE_MODULATION_STATE_CREATE_INFO_NV, "VK_NV_framebuffer_mixed_samples",
            offsetof(VkPipelineCoverageModulationStateCreateInfoNV, coverageModulationMode)},
    Refusal{VK_STRUCTURE_TYPE_MULTIVIEW_PER_VIEW_ATTRIBUTES_INFO_NVX, "VK_NVX_multiview_per_view_attributes",
            offsetof(VkMultiviewPerViewAttributesInfoNVX, perViewAttributes)},
    Refusal{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_SHADER_GROUPS_CREATE_INFO_NV, "VK_NV_device_generated_commands"},
    Refusal{VK_STRUCTURE_TYPE_SUBPASS_SHADING_PIPELINE_CREATE_INFO_HUAWEI, "VK_HUAWEI_subpass_shading"},
    Refusal{kBindingMappingType, "VK_EXT_descriptor_heap", kFirstField},
    Refusal{kCustomResolveType, "VK_EXT_custom_resolve", kFirstField},
    Refusal{kClusterStructuresType, "VK_NV_cluster_acceleration_structure", kFirstField},
};

[[noreturn]] void refuse_extension(const char* name) {
  fail(DOVETAIL_ERROR_UNSUPPORTED, "%s would change the shaders, and is not supported", name);
}

}  // namespace

void check_chain(const void* chain) {
  for (; chain != nullptr; chain = head_of(chain).pNext) {
    const auto refusal = std::ranges::find(kRefusals, head_of(chain).sType, &Refusal::type);
    if (refusal == kRefusals.end()) continue;
    uint32_t used = 1;
    if (refusal->switch_offset != 0) {
      std::memcpy(&used, static_cast<const char*>(chain) + refusal->switch_offset, sizeof used);
    }
    if (used != 0) refuse_extension(refusal->feature);
  }
}

uint64_t pipeline_flags(const void* chain, VkPipelineCreateFlags flags) {
  check_chain(chain);
  const auto* wider = find_in<CreateFlags2>(chain, kCreateFlags2Type);
  const uint64_t all = wider != nullptr ? wider->flags : flags;
  if ((all & kPipelineDescriptorHeap) != 0) refuse_extension("VK_EXT_descriptor_heap");
  if ((all & kPipeline64BitIndexing) != 0) refuse_extension("VK_EXT_shader_64bit_indexing");
  return all;
}

}  // namespace dovetail::adapter
