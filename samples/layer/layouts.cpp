// From Vulkan's layouts to a root signature. Dovetail chooses every register, table and offset.
#include "samples/layer/layouts.h"

#include <algorithm>
#include <bit>
#include <span>

#include "samples/layer/failure.h"
#include "samples/layer/layer.h"

namespace layer {
namespace {

void check_binding(const VkDescriptorSetLayoutBinding& binding) {
  const VkDescriptorType type = binding.descriptorType;
  refuse_if(type > VK_DESCRIPTOR_TYPE_STORAGE_IMAGE && type != VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER &&
                type != VK_DESCRIPTOR_TYPE_STORAGE_BUFFER,
            "texel buffers, dynamic buffers, input attachments and the descriptors of extensions");
  refuse_if(type <= VK_DESCRIPTOR_TYPE_COMBINED_IMAGE_SAMPLER && binding.pImmutableSamplers != nullptr,
            "immutable samplers");
}

}  // namespace

void start_device(VkDevice device, const dovetail_device& limits) {
  const auto find_object = [](void* /*user*/, VkObjectType /*type*/, uint64_t handle) {
    return std::bit_cast<Adapted*>(handle)->object.get();
  };
  const dovetail_vk_device_desc desc{.struct_size = sizeof desc,
                                     .find_object = find_object,
                                     .device = limits,
                                     .one_pixel_points = 1,
                                     .no_sampler_data = 1};
  device->object = adapt(dovetail_vk_create_device, &desc).object;
}

Com<ID3D12RootSignature> create_root_signature(VkDevice device, const dovetail_root_signature& serialized) {
  ID3D12RootSignature* made = nullptr;
  check(device->d3d12->CreateRootSignature(0, serialized.data, serialized.size, IID_PPV_ARGS(&made)),
        "CreateRootSignature");
  return Com<ID3D12RootSignature>(made);
}

VkResult create_descriptor_set_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info, Allocator,
                                      VkDescriptorSetLayout* layout) {
  return create_handle(device, layout, [&] {
    std::ranges::for_each(std::span(info->pBindings, info->bindingCount), check_binding);
    return VkDescriptorSetLayout_T{adapt(dovetail_vk_create_set_layout, device->object.get(), info)};
  });
}

VkResult create_pipeline_layout(VkDevice device, const VkPipelineLayoutCreateInfo* info, Allocator,
                                VkPipelineLayout* layout) {
  return create_handle(device, layout, [&] {
    VkPipelineLayout_T made{adapt(dovetail_vk_create_pipeline_layout, device->object.get(), info)};
    made.root_signature = create_root_signature(device, *dovetail_vk_root_signature(made.object.get()));
    return made;
  });
}

}  // namespace layer
