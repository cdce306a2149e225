// Set layouts and pipeline layouts.
#pragma once

#include <dovetail.hpp>

#include "adapter/object.h"

namespace dovetail::adapter {

struct SetLayout : ObjectOf<VK_OBJECT_TYPE_DESCRIPTOR_SET_LAYOUT> {
  using ObjectOf::ObjectOf;
  static constexpr const char* kName = "VkDescriptorSetLayout";

  std::pmr::vector<dovetail_binding_desc> bindings{&memory};
  Layout alone;
};

struct PipelineLayout : ObjectOf<VK_OBJECT_TYPE_PIPELINE_LAYOUT> {
  using ObjectOf::ObjectOf;
  static constexpr const char* kName = "VkPipelineLayout";

  std::span<const SetLayout*> sets;      // Null where a pipeline library leaves the set to another.
  VkPushConstantRange push_constants{};  // From byte 0, over all the ranges.
  Layout layout;
};

Owned<PipelineLayout> make_pipeline_layout(const Device& device, const VkPipelineLayoutCreateInfo& info);

// A layout with the sets of both, which `owner` keeps. Either may be null.
const PipelineLayout* join_layouts(const Device& device, Object& owner, const PipelineLayout* first,
                                   const PipelineLayout* second);

}  // namespace dovetail::adapter
