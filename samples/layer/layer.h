// The part of a Vulkan-on-D3D12 layer that involves shaders: layouts, pipelines, descriptors and draws.
// Each function has the signature of the Vulkan command that it is named after. objects.h defines the handles.
#pragma once

#include <dovetail_vulkan.h>

namespace layer {

using Allocator = const VkAllocationCallbacks*;  // Ignored.

// layouts.cpp
void start_device(VkDevice device, const dovetail_device& limits);  // The part of vkCreateDevice that is ours.
VkResult create_descriptor_set_layout(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info, Allocator,
                                      VkDescriptorSetLayout* layout);
VkResult create_pipeline_layout(VkDevice device, const VkPipelineLayoutCreateInfo* info, Allocator,
                                VkPipelineLayout* layout);

// pipelines.cpp
VkResult create_shader_module(VkDevice device, const VkShaderModuleCreateInfo* info, Allocator, VkShaderModule* module);
VkResult create_pipeline_cache(VkDevice device, const VkPipelineCacheCreateInfo* info, Allocator,
                               VkPipelineCache* cache);
VkResult create_graphics_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo* infos, Allocator, VkPipeline* pipelines);
VkResult create_compute_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                  const VkComputePipelineCreateInfo* infos, Allocator, VkPipeline* pipelines);

// descriptors.cpp
VkResult allocate_descriptor_sets(VkDevice device, const VkDescriptorSetAllocateInfo* info, VkDescriptorSet* sets);
void update_descriptor_sets(VkDevice device, uint32_t write_count, const VkWriteDescriptorSet* writes,
                            uint32_t copy_count, const VkCopyDescriptorSet* copies);

// commands.cpp
void cmd_bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline);
void cmd_bind_descriptor_sets(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout, uint32_t first,
                              uint32_t count, const VkDescriptorSet* sets, uint32_t, const uint32_t*);
void cmd_push_constants(VkCommandBuffer commands, VkPipelineLayout, VkShaderStageFlags, uint32_t offset, uint32_t size,
                        const void* values);
void cmd_bind_vertex_buffers(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBuffer* buffers,
                             const VkDeviceSize* offsets);
void cmd_draw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
              uint32_t first_instance);
void cmd_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z);

// vkDestroy*, for each handle that a create function above returns.
template <class Object>
void destroy(VkDevice, Object* object, Allocator) {
  delete object;
}

}  // namespace layer
