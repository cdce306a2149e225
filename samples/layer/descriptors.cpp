// Descriptor sets. A set is a table in each heap, and Dovetail says which views a binding needs, and where.
#include <algorithm>
#include <span>

#include "samples/layer/failure.h"
#include "samples/layer/layer.h"

namespace layer {
namespace {

const dovetail_root_signature& tables_of(const VkDescriptorSet_T& set) {
  return *dovetail_vk_root_signature(set.layout.object.get());
}

Table take(FreeDescriptors& free, uint32_t count) {
  if (count > free.count) throw std::bad_alloc();
  const Table table = free.first;
  free = {table + count, free.count - count};
  return table;
}

VkDescriptorSet allocate(VkDescriptorPool pool, VkDescriptorSetLayout layout) {
  VkDescriptorSet_T& set = pool->sets.emplace_back(VkDescriptorSet_T{{layout->object}});
  const dovetail_root_signature& root = tables_of(set);
  for (const dovetail_root_parameter& parameter : std::span(root.parameters, root.parameter_count)) {
    if (parameter.type == DOVETAIL_PARAMETER_VIEW_TABLE) set.views = take(pool->views, parameter.size);
    if (parameter.type == DOVETAIL_PARAMETER_SAMPLER_TABLE) set.samplers = take(pool->samplers, parameter.size);
  }
  return &set;
}

void write_image(ID3D12Device* d3d12, const VkDescriptorImageInfo& image, dovetail_resource_class view,
                 D3D12_CPU_DESCRIPTOR_HANDLE place) {
  if (view == DOVETAIL_CLASS_SAMPLER) {
    d3d12->CreateSampler(&image.sampler->desc, place);
  } else if (view == DOVETAIL_CLASS_SRV) {
    D3D12_SHADER_RESOURCE_VIEW_DESC desc{image.imageView->format, D3D12_SRV_DIMENSION_TEXTURE2D,
                                         D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
    desc.Texture2D = {.MipLevels = 1};
    d3d12->CreateShaderResourceView(image.imageView->resource, &desc, place);
  } else {
    const D3D12_UNORDERED_ACCESS_VIEW_DESC desc{image.imageView->format, D3D12_UAV_DIMENSION_TEXTURE2D};
    d3d12->CreateUnorderedAccessView(image.imageView->resource, nullptr, &desc, place);
  }
}

// Storage buffers are raw views.
void write_buffer(ID3D12Device* d3d12, const VkDescriptorBufferInfo& info, dovetail_resource_class view,
                  D3D12_CPU_DESCRIPTOR_HANDLE place) {
  ID3D12Resource* buffer = info.buffer->resource;
  const auto bytes = static_cast<UINT>(info.range == VK_WHOLE_SIZE ? info.buffer->size - info.offset : info.range);
  if (view == DOVETAIL_CLASS_CBV) {
    constexpr UINT kAlignment = D3D12_CONSTANT_BUFFER_DATA_PLACEMENT_ALIGNMENT;
    const D3D12_CONSTANT_BUFFER_VIEW_DESC desc{buffer->GetGPUVirtualAddress() + info.offset,
                                               (bytes + kAlignment - 1) / kAlignment * kAlignment};
    d3d12->CreateConstantBufferView(&desc, place);
  } else if (view == DOVETAIL_CLASS_SRV) {
    D3D12_SHADER_RESOURCE_VIEW_DESC desc{DXGI_FORMAT_R32_TYPELESS, D3D12_SRV_DIMENSION_BUFFER,
                                         D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
    desc.Buffer = {info.offset / 4, bytes / 4, 0, D3D12_BUFFER_SRV_FLAG_RAW};
    d3d12->CreateShaderResourceView(buffer, &desc, place);
  } else {
    D3D12_UNORDERED_ACCESS_VIEW_DESC desc{DXGI_FORMAT_R32_TYPELESS, D3D12_UAV_DIMENSION_BUFFER};
    desc.Buffer = {info.offset / 4, bytes / 4, 0, 0, D3D12_BUFFER_UAV_FLAG_RAW};
    d3d12->CreateUnorderedAccessView(buffer, nullptr, &desc, place);
  }
}

// A combined image sampler is an SRV and a sampler, and storage is an SRV and a UAV: each class gets its descriptor.
void apply(ID3D12Device* d3d12, const VkWriteDescriptorSet& write) {
  const VkDescriptorSet_T& set = *write.dstSet;
  for (const dovetail_resource_class view :
       {DOVETAIL_CLASS_SRV, DOVETAIL_CLASS_UAV, DOVETAIL_CLASS_CBV, DOVETAIL_CLASS_SAMPLER}) {
    const dovetail_root_binding* binding =
        dovetail_find_root_binding(&tables_of(set), DOVETAIL_ORIGIN_DESCRIPTOR, 0, write.dstBinding, view);
    if (binding == nullptr) continue;
    refuse_if(write.dstArrayElement + write.descriptorCount > binding->count, "writes that span bindings");
    const Table first = (view == DOVETAIL_CLASS_SAMPLER ? set.samplers : set.views) + binding->offset;
    for (uint32_t i = 0; i < write.descriptorCount; ++i) {
      const D3D12_CPU_DESCRIPTOR_HANDLE place = (first + write.dstArrayElement + i).cpu;
      if (write.descriptorType <= VK_DESCRIPTOR_TYPE_STORAGE_IMAGE) {
        write_image(d3d12, write.pImageInfo[i], view, place);
      } else {
        write_buffer(d3d12, write.pBufferInfo[i], view, place);
      }
    }
  }
}

}  // namespace

VkResult allocate_descriptor_sets(VkDevice device, const VkDescriptorSetAllocateInfo* info, VkDescriptorSet* sets) {
  const VkResult result = attempt(device, [&] {
    for (uint32_t i = 0; i < info->descriptorSetCount; ++i)
      sets[i] = allocate(info->descriptorPool, info->pSetLayouts[i]);
  });
  if (result == VK_SUCCESS) return result;
  std::fill_n(sets, info->descriptorSetCount, nullptr);
  return VK_ERROR_OUT_OF_POOL_MEMORY;
}

void update_descriptor_sets(VkDevice device, uint32_t write_count, const VkWriteDescriptorSet* writes,
                            uint32_t copy_count, const VkCopyDescriptorSet* /*copies*/) {
  attempt(device, [&] {
    refuse_if(copy_count != 0, "descriptor copies");
    for (const VkWriteDescriptorSet& write : std::span(writes, write_count)) apply(device->d3d12, write);
  });
}

}  // namespace layer
