// From Vulkan's layouts to a root signature. Dovetail chooses every register, table and offset.
#include "samples/layer/layouts.h"

#include <algorithm>
#include <span>

#include "samples/layer/failure.h"
#include "samples/layer/layer.h"

namespace layer {
namespace {

dovetail_binding_desc describe_binding(const VkDescriptorSetLayoutBinding& binding) {
  const VkDescriptorType type = binding.descriptorType;
  refuse_if(type > VK_DESCRIPTOR_TYPE_STORAGE_IMAGE && type != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
                type != VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            "texel buffers, dynamic buffers, input attachments and the descriptors of extensions");
  refuse_if(type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER && binding.pImmutableSamplers != nullptr,
            "immutable samplers");
  return {.binding = binding.binding,
          .type = DOVETAIL_DESCRIPTOR_FROM_VK(type),
          .count = binding.descriptorCount,
          .stages = binding.stageFlags};
}

dovetail::Layout create_layout(std::span<const dovetail_binding_desc> bindings,
                               std::span<const VkPushConstantRange> push_constants) {
  dovetail_layout_desc desc{.bindings = bindings.data(), .binding_count = static_cast<uint32_t>(bindings.size())};
  for (const VkPushConstantRange& range : push_constants) {
    desc.push_constant_size = std::max(desc.push_constant_size, range.offset + range.size);
    desc.push_constant_stages |= range.stageFlags;
  }
  return create_or_throw(desc);
}

}  // namespace

Com<ID3D12RootSignature> create_root_signature(VkDevice device, const dovetail_root_signature& serialized) {
  ID3D12RootSignature* made = nullptr;
  check(device->d3d12->CreateRootSignature(0, serialized.data, serialized.size, IID_PPV_ARGS(&made)),
        "CreateRootSignature");
  return Com<ID3D12RootSignature>(made);
}

VkResult create_descriptor_set_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info, Allocator,
                                      VkDescriptorSetLayout* layout) {
  return create_handle(device, layout, [&] {
    VkDescriptorSetLayout_T made;
    for (const VkDescriptorSetLayoutBinding& binding : std::span(info->pBindings, info->bindingCount)) {
      // To Vulkan a count of zero means no descriptor; to Dovetail, the default of one.
      if (binding.descriptorCount != 0) made.bindings.push_back(describe_binding(binding));
    }
    made.alone = create_layout(made.bindings, {});
    return made;
  });
}

VkResult create_pipeline_layout(VkDevice device, const VkPipelineLayoutCreateInfo* info, Allocator,
                                VkPipelineLayout* layout) {
  return create_handle(device, layout, [&] {
    std::vector<dovetail_binding_desc> bindings;
    for (uint32_t set = 0; set < info->setLayoutCount; ++set) {
      for (const dovetail_binding_desc& binding : info->pSetLayouts[set]->bindings)
        bindings.emplace_back(binding).set = set;
    }
    VkPipelineLayout_T made{create_layout(bindings, {info->pPushConstantRanges, info->pushConstantRangeCount})};
    made.root_signature = create_root_signature(device, *dovetail_layout_root_signature(made.layout.get()));
    return made;
  });
}

}  // namespace layer
