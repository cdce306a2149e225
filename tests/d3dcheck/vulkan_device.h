// A lavapipe device with one command buffer. A process runs one case, so objects are left for its exit to free.
#pragma once

#include <vulkan/vulkan.h>

#include <span>

#include "tests/d3dcheck/scene.h"

#define VK_CHECK(call) check_result((call), #call)
#define VK_EXTENSION(vulkan, name) reinterpret_cast<PFN_##name>(vkGetDeviceProcAddr((vulkan).device, #name))

namespace d3dcheck {

void check_result(VkResult result, const char* call);

constexpr VkImageLayout kLayout = VK_IMAGE_LAYOUT_GENERAL;

struct Buffer {
  VkBuffer handle = VK_NULL_HANDLE;
  uint32_t* words = nullptr;
  VkDeviceAddress address = 0;
};

// A resource of the scene on the device. An image is filled from `buffer` and read back into it.
struct VulkanResource {
  Buffer buffer;
  VkImage image = VK_NULL_HANDLE;
  VkSampler sampler = VK_NULL_HANDLE;
  VkImageView converted_view = VK_NULL_HANDLE;  // Of all planes. Its sampler must be immutable.
  VkAccelerationStructureKHR acceleration = VK_NULL_HANDLE;
};

struct Vulkan {
  VkDevice device = VK_NULL_HANDLE;
  VkCommandBuffer commands = VK_NULL_HANDLE;

  Vulkan();
  Buffer buffer(const void* data, size_t bytes) const;
  Buffer buffer(const Words& words) const { return buffer(words.data(), words.size() * 4); }
  VulkanResource create(const Resource& resource, bool is_reference = true) const;
  void join_planes(std::span<const Resource> planes, std::span<VulkanResource> made) const;
  VkImageView view(const Resource& resource, VkImage image, const ImageType& type, const void* next = nullptr) const;
  void read_back(const Resource& resource, const VulkanResource& made) const;
  void barrier() const;
  void finish() const;

 private:
  VkDeviceMemory allocate(const VkMemoryRequirements& needs) const;
  VkImage image(const Resource& resource, uint32_t samples) const;
  VkSampler sampler(const Resource& resource, const void* next = nullptr) const;
};

VkAccelerationStructureKHR build_acceleration_structure(const Vulkan& vulkan, const Words& geometry);

// One run of a scene: of its SPIR-V, or of its DXIL turned back into SPIR-V, which expects D3D12's conventions.
struct VulkanRun {
  const Scene& scene;
  Shaders spirv;
  bool from_dxil = false;
  std::vector<std::string> ray_spirv;
  Vulkan vulkan;
  std::vector<VulkanResource> resources;
  VkPipelineLayout layout = VK_NULL_HANDLE;
  std::vector<VkDescriptorSet> sets;  // One for each pass.

  Outputs run();

 private:
  void bind();
  void dispatch();
  void trace();
  void draw();
  void record_draws();
  VkPipelineShaderStageCreateInfo stage(Stage index, const VkSpecializationInfo* constants) const;
  VkPipelineShaderStageCreateInfo stage(const std::string& code, uint32_t bit,
                                        const VkSpecializationInfo* constants) const;
  VkPipeline graphics_pipeline(VkRenderPass pass) const;
};

// The options' specialization constants, as Vulkan takes them.
struct Specialization {
  std::vector<VkSpecializationMapEntry> entries;
  Words values;
  VkSpecializationInfo info{};

  explicit Specialization(const VulkanRun& run);
};

}  // namespace d3dcheck
