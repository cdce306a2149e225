// Fills in Vulkan's create-infos, and owns the objects that the driver makes from them.
#pragma once

#include <functional>
#include <string>

#include "samples/layer/scene/driver.h"

namespace scene {

struct GraphicsPipeline {
  std::vector<std::string> shaders;  // File names without ".spv". A stage is known by its extension.
  Words constants;                   // By constant_id, for every stage.
  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
  VkPrimitiveTopology topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST;  // Patches have four points.
  VkCullModeFlags cull = VK_CULL_MODE_NONE;
  bool depth_test = true;
  bool premultiplied_blend = false;
};

// An image or a buffer.
struct Descriptor {
  VkDescriptorType type;
  VkImageView image = VK_NULL_HANDLE;
  VkBuffer buffer = VK_NULL_HANDLE;
};

struct Set {
  VkDescriptorSetLayout layout = VK_NULL_HANDLE;
  VkDescriptorSet handle = VK_NULL_HANDLE;
};

class Objects {
 public:
  Objects(Driver& driver, std::string shader_folder);
  Objects(const Objects&) = delete;
  Objects& operator=(const Objects&) = delete;
  ~Objects();

  // Descriptor n is at binding n.
  Set set(VkShaderStageFlags stages, const std::vector<Descriptor>& descriptors);
  VkPipelineLayout layout(const Set& first, const Set& second, const std::vector<VkPushConstantRange>& ranges);
  VkPipeline compute_pipeline(VkPipelineLayout layout, const std::string& shader, const Words& constants);
  VkPipeline graphics_pipeline(VkPipelineLayout layout, const GraphicsPipeline& pipeline);

 private:
  template <class Handle>
  using Destroy = void (*)(VkDevice, Handle, const VkAllocationCallbacks*);

  template <class Handle>
  Handle own(Handle handle, Destroy<Handle> destroy);
  VkPipelineShaderStageCreateInfo stage(const std::string& shader, const VkSpecializationInfo* constants);

  Driver& vk_;
  std::string shader_folder_;
  VkPipelineCache cache_ = VK_NULL_HANDLE;
  std::vector<std::function<void()>> destroyers_;
};

}  // namespace scene
