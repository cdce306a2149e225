// What the scene needs from Vulkan. One harness supplies a real driver, and the other the layer.
#pragma once

#include <vulkan/vulkan_core.h>

#include <cstdint>
#include <vector>

namespace scene {

constexpr uint32_t kWidth = 1280, kHeight = 576;
constexpr VkSampleCountFlagBits kSamples = VK_SAMPLE_COUNT_4_BIT;
constexpr VkFormat kColourFormat = VK_FORMAT_R8G8B8A8_UNORM, kDepthFormat = VK_FORMAT_D32_SFLOAT;
constexpr uint32_t kPoolSize = 32;  // Sets, and descriptors of each type.

using Words = std::vector<uint32_t>;

// Each Vulkan command that the scene calls, and the layer's function for it.
#define SCENE_COMMANDS(X)                                      \
  X(vkCreateShaderModule, create_shader_module)                \
  X(vkCreateDescriptorSetLayout, create_descriptor_set_layout) \
  X(vkCreatePipelineLayout, create_pipeline_layout)            \
  X(vkCreatePipelineCache, create_pipeline_cache)              \
  X(vkCreateGraphicsPipelines, create_graphics_pipelines)      \
  X(vkCreateComputePipelines, create_compute_pipelines)        \
  X(vkDestroyShaderModule, destroy)                            \
  X(vkDestroyDescriptorSetLayout, destroy)                     \
  X(vkDestroyPipelineLayout, destroy)                          \
  X(vkDestroyPipelineCache, destroy)                           \
  X(vkDestroyPipeline, destroy)                                \
  X(vkAllocateDescriptorSets, allocate_descriptor_sets)        \
  X(vkUpdateDescriptorSets, update_descriptor_sets)            \
  X(vkCmdBindPipeline, cmd_bind_pipeline)                      \
  X(vkCmdBindDescriptorSets, cmd_bind_descriptor_sets)         \
  X(vkCmdPushConstants, cmd_push_constants)                    \
  X(vkCmdBindVertexBuffers, cmd_bind_vertex_buffers)           \
  X(vkCmdDraw, cmd_draw)                                       \
  X(vkCmdDispatch, cmd_dispatch)

enum class BufferUse : uint8_t { Vertices, Uniform, ReadOnlyStorage };

struct Driver {
#define SCENE_DECLARE(command, function) PFN_##command command = nullptr;
  SCENE_COMMANDS(SCENE_DECLARE)
#undef SCENE_DECLARE

  VkDevice device = VK_NULL_HANDLE;
  VkCommandBuffer commands = VK_NULL_HANDLE;  // Recording.
  VkDescriptorPool pool = VK_NULL_HANDLE;
  VkSampler sampler = VK_NULL_HANDLE;  // Linear and repeating.

  // Memory, barriers and attachments involve no shader, so each harness deals with them in its own API.
  virtual ~Driver() = default;
  virtual VkBuffer buffer(BufferUse use, const Words& contents) = 0;
  // Images are square, with one level, in the general layout. A format is a VkFormat's name without its prefix.
  virtual VkImageView texture(const char* format, uint32_t size, const Words& texels) = 0;
  virtual VkImageView storage_image(const char* format, uint32_t size) = 0;
  // From here on, the storage image is only sampled.
  virtual void finish_writing(VkImageView image) = 0;
  // Depth starts at 1, and colour undefined.
  virtual void begin_rendering() = 0;
  // Runs the commands, and returns the picture's pixels from the top left.
  virtual Words finish() = 0;
};

}  // namespace scene
