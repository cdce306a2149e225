#include "tests/d3dcheck/vulkan_device.h"

#include <cstring>
#include <stdexcept>
#include <utility>

namespace d3dcheck {
namespace {

VkPhysicalDevice find_physical_device() {
  const VkApplicationInfo application{.sType = VK_STRUCTURE_TYPE_APPLICATION_INFO, .apiVersion = VK_API_VERSION_1_3};
  const VkInstanceCreateInfo info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
  VkInstance instance = VK_NULL_HANDLE;
  VK_CHECK(vkCreateInstance(&info, nullptr, &instance));
  uint32_t count = 1;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  VK_CHECK(vkEnumeratePhysicalDevices(instance, &count, &physical));
  if (count == 0) throw std::runtime_error("no Vulkan device");
  return physical;
}

// A device with every extension that the driver has, and every feature that a case may want.
VkDevice create_device(VkPhysicalDevice physical) {
  struct Features {
    VkStructureType type;
    void* next;
    VkBool32 flags[64];  // More than any structure of features has.
  };
  Features chain[] = {{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_1_FEATURES},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_2_FEATURES},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_VULKAN_1_3_FEATURES},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_ACCELERATION_STRUCTURE_FEATURES_KHR},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_COMPUTE_SHADER_DERIVATIVES_FEATURES_KHR},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_DEPTH_CLIP_CONTROL_FEATURES_EXT},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FRAGMENT_SHADER_INTERLOCK_FEATURES_EXT},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_MESH_SHADER_FEATURES_EXT},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PROVOKING_VERTEX_FEATURES_EXT},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_QUERY_FEATURES_KHR},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_RAY_TRACING_PIPELINE_FEATURES_KHR},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_FEATURES_EXT},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_ATOMIC_FLOAT_2_FEATURES_EXT},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_SHADER_IMAGE_ATOMIC_INT64_FEATURES_EXT},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_TRANSFORM_FEEDBACK_FEATURES_EXT},
                      {VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_WORKGROUP_MEMORY_EXPLICIT_LAYOUT_FEATURES_KHR}};
  VkPhysicalDeviceFeatures2 features{VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_FEATURES_2};
  for (Features& link : chain) link.next = std::exchange(features.pNext, &link);
  vkGetPhysicalDeviceFeatures2(physical, &features);

  uint32_t count = 0;
  VK_CHECK(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, nullptr));
  std::vector<VkExtensionProperties> extensions(count);
  VK_CHECK(vkEnumerateDeviceExtensionProperties(physical, nullptr, &count, extensions.data()));
  std::vector<const char*> names(count);
  for (uint32_t i = 0; i < count; ++i) names[i] = extensions[i].extensionName;

  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkDeviceCreateInfo info{
      VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &features, 0, 1, &queue, 0, nullptr, count, names.data()};
  VkDevice device = VK_NULL_HANDLE;
  VK_CHECK(vkCreateDevice(physical, &info, nullptr, &device));
  return device;
}

VkImageAspectFlags aspect_of(const Resource& resource) {
  switch (resource.image.format->vulkan) {
    case VK_FORMAT_D32_SFLOAT: return VK_IMAGE_ASPECT_DEPTH_BIT;
    case VK_FORMAT_S8_UINT: return VK_IMAGE_ASPECT_STENCIL_BIT;
    default: return VK_IMAGE_ASPECT_COLOR_BIT;
  }
}

VkImageSubresourceRange whole(const Resource& resource) {
  return {aspect_of(resource), 0, resource.levels, 0, resource.layers};
}

VkImageUsageFlags usage_of(Kind kind) {
  switch (kind) {
    case Kind::StorageImage: return VK_IMAGE_USAGE_STORAGE_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    case Kind::InputAttachment: return VK_IMAGE_USAGE_INPUT_ATTACHMENT_BIT | VK_IMAGE_USAGE_SAMPLED_BIT;
    case Kind::ColourTarget: return VK_IMAGE_USAGE_COLOR_ATTACHMENT_BIT;
    case Kind::DepthTarget: return VK_IMAGE_USAGE_DEPTH_STENCIL_ATTACHMENT_BIT;
    default: return VK_IMAGE_USAGE_SAMPLED_BIT;
  }
}

VkBufferImageCopy copy_of(const Resource& resource, const Subresource& part) {
  return {part.offset, resource.row_bytes / resource.image.format->bytes,
          0,           {aspect_of(resource), part.level, part.layer, 1},
          {},          {part.width, part.height, part.depth}};
}

}  // namespace

void check_result(VkResult result, const char* call) {
  if (result < 0)
    throw std::runtime_error(std::string(call, std::strcspn(call, "(")) + " returned " + std::to_string(result));
}

Vulkan::Vulkan() : device(create_device(find_physical_device())) {
  const VkCommandPoolCreateInfo pool{VK_STRUCTURE_TYPE_COMMAND_POOL_CREATE_INFO};
  VkCommandBufferAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_COMMAND_BUFFER_ALLOCATE_INFO,
                                         .commandBufferCount = 1};
  VK_CHECK(vkCreateCommandPool(device, &pool, nullptr, &allocation.commandPool));
  VK_CHECK(vkAllocateCommandBuffers(device, &allocation, &commands));
  const VkCommandBufferBeginInfo begin{VK_STRUCTURE_TYPE_COMMAND_BUFFER_BEGIN_INFO};
  VK_CHECK(vkBeginCommandBuffer(commands, &begin));
}

// lavapipe has one memory type, host-visible and coherent.
VkDeviceMemory Vulkan::allocate(const VkMemoryRequirements& needs) const {
  const VkMemoryAllocateFlagsInfo flags{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_FLAGS_INFO, nullptr,
                                        VK_MEMORY_ALLOCATE_DEVICE_ADDRESS_BIT};
  const VkMemoryAllocateInfo info{VK_STRUCTURE_TYPE_MEMORY_ALLOCATE_INFO, &flags, needs.size, 0};
  VkDeviceMemory memory = VK_NULL_HANDLE;
  VK_CHECK(vkAllocateMemory(device, &info, nullptr, &memory));
  return memory;
}

Buffer Vulkan::buffer(const void* data, size_t bytes) const {
  constexpr VkBufferUsageFlags kCoreUsages = (VK_BUFFER_USAGE_INDIRECT_BUFFER_BIT << 1) - 1;
  constexpr VkBufferUsageFlags kUsage =
      kCoreUsages | VK_BUFFER_USAGE_SHADER_DEVICE_ADDRESS_BIT | VK_BUFFER_USAGE_TRANSFORM_FEEDBACK_BUFFER_BIT_EXT |
      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_BUILD_INPUT_READ_ONLY_BIT_KHR |
      VK_BUFFER_USAGE_ACCELERATION_STRUCTURE_STORAGE_BIT_KHR | VK_BUFFER_USAGE_SHADER_BINDING_TABLE_BIT_KHR;
  const VkBufferCreateInfo info{VK_STRUCTURE_TYPE_BUFFER_CREATE_INFO, nullptr, 0, bytes, kUsage};
  Buffer made;
  VK_CHECK(vkCreateBuffer(device, &info, nullptr, &made.handle));
  VkMemoryRequirements needs;
  vkGetBufferMemoryRequirements(device, made.handle, &needs);
  VkDeviceMemory memory = allocate(needs);
  VK_CHECK(vkBindBufferMemory(device, made.handle, memory, 0));
  VK_CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&made.words)));
  std::memcpy(made.words, data, bytes);
  const VkBufferDeviceAddressInfo address{VK_STRUCTURE_TYPE_BUFFER_DEVICE_ADDRESS_INFO, nullptr, made.handle};
  made.address = vkGetBufferDeviceAddress(device, &address);
  return made;
}

VkImage Vulkan::image(const Resource& resource, uint32_t samples) const {
  const Subresource& top = resource.subresources.front();
  const bool cube = resource.image.shape == Shape::Cube;
  const VkImageCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_CREATE_INFO,
      .flags = cube ? VkImageCreateFlags{VK_IMAGE_CREATE_CUBE_COMPATIBLE_BIT} : 0,
      .imageType = cube ? VK_IMAGE_TYPE_2D : static_cast<VkImageType>(resource.image.shape),
      .format = static_cast<VkFormat>(resource.image.format->vulkan),
      .extent = {top.width, top.height, top.depth},
      .mipLevels = resource.levels,
      .arrayLayers = resource.layers,
      .samples = static_cast<VkSampleCountFlagBits>(samples),
      .usage = usage_of(resource.kind) | VK_IMAGE_USAGE_TRANSFER_SRC_BIT | VK_IMAGE_USAGE_TRANSFER_DST_BIT};
  VkImage made = VK_NULL_HANDLE;
  VK_CHECK(vkCreateImage(device, &info, nullptr, &made));
  VkMemoryRequirements needs;
  vkGetImageMemoryRequirements(device, made, &needs);
  VkDeviceMemory memory = allocate(needs);
  VK_CHECK(vkBindImageMemory(device, made, memory, 0));
  if (samples > 1) {
    // No copy reaches single samples, but lavapipe keeps them as plain texels in memory that the host can write.
    uint32_t* words = nullptr;
    VK_CHECK(vkMapMemory(device, memory, 0, VK_WHOLE_SIZE, 0, reinterpret_cast<void**>(&words)));
    for (size_t i = 0; i < needs.size / 4; ++i) words[i] = resource.words[i % (resource.words.size() - 1)];
  }
  const VkImageMemoryBarrier change{.sType = VK_STRUCTURE_TYPE_IMAGE_MEMORY_BARRIER,
                                    .dstAccessMask = VK_ACCESS_MEMORY_WRITE_BIT,
                                    .newLayout = kLayout,
                                    .image = made,
                                    .subresourceRange = whole(resource)};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT, 0, 0, nullptr,
                       0, nullptr, 1, &change);
  return made;
}

VkSampler Vulkan::sampler(const Resource& resource, const void* next) const {
  const Sampling& state = resource.sampling;
  const auto mode = [&](size_t axis) { return static_cast<VkSamplerAddressMode>(state.address_modes[axis]); };
  const bool has_one_level = state.max_lod == 0;
  const bool has_integers = resource.is_image() && resource.image.format->name.ends_with("INT");
  const VkFilter filter = resource.nearest ? VK_FILTER_NEAREST : VK_FILTER_LINEAR;
  const VkSamplerCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SAMPLER_CREATE_INFO,
      .pNext = next,
      .magFilter = filter,
      .minFilter = filter,
      .mipmapMode = resource.nearest || has_one_level ? VK_SAMPLER_MIPMAP_MODE_NEAREST : VK_SAMPLER_MIPMAP_MODE_LINEAR,
      .addressModeU = mode(0),
      .addressModeV = mode(1),
      .addressModeW = mode(2),
      .mipLodBias = state.bias,
      .compareEnable = resource.compares ? VK_TRUE : VK_FALSE,
      .compareOp = VK_COMPARE_OP_LESS,
      .minLod = state.min_lod,
      .maxLod = state.max_lod,
      .borderColor = has_integers ? VK_BORDER_COLOR_INT_OPAQUE_WHITE : VK_BORDER_COLOR_FLOAT_OPAQUE_WHITE,
      .unnormalizedCoordinates = state.unnormalized ? VK_TRUE : VK_FALSE};
  VkSampler made = VK_NULL_HANDLE;
  VK_CHECK(vkCreateSampler(device, &info, nullptr, &made));
  return made;
}

VulkanResource Vulkan::create(const Resource& resource, bool is_reference) const {
  VulkanResource made;
  if (!resource.words.empty()) made.buffer = buffer(resource.words);
  Resource as_bound = resource;
  as_bound.sampling.unnormalized &= is_reference;  // D3D12's samplers never are.
  if (resource.has_sampler()) made.sampler = sampler(as_bound);
  if (resource.kind == Kind::Acceleration) made.acceleration = build_acceleration_structure(*this, resource.words);
  if (resource.is_image()) made.image = image(resource, resource.samples);
  if (resource.samples > 1) return made;
  for (const Subresource& part : resource.subresources) {
    const VkBufferImageCopy copy = copy_of(resource, part);
    vkCmdCopyBufferToImage(commands, made.buffer.handle, made.image, kLayout, 1, &copy);
  }
  return made;
}

VkImageView Vulkan::view(const Resource& resource, VkImage image, const ImageType& type, const void* next) const {
  constexpr VkImageViewType kArrayed[] = {VK_IMAGE_VIEW_TYPE_1D_ARRAY, VK_IMAGE_VIEW_TYPE_2D_ARRAY,
                                          VK_IMAGE_VIEW_TYPE_3D, VK_IMAGE_VIEW_TYPE_CUBE_ARRAY};
  const VkImageViewCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_IMAGE_VIEW_CREATE_INFO,
      .pNext = next,
      .image = image,
      .viewType = type.arrayed ? kArrayed[static_cast<size_t>(type.shape)] : static_cast<VkImageViewType>(type.shape),
      .format = static_cast<VkFormat>(resource.image.format->vulkan),
      .subresourceRange = whole(resource)};
  VkImageView made = VK_NULL_HANDLE;
  VK_CHECK(vkCreateImageView(device, &info, nullptr, &made));
  return made;
}

void Vulkan::read_back(const Resource& resource, const VulkanResource& made) const {
  VkImage source = made.image;
  if (resource.samples > 1) {
    source = image(resource, 1);
    const VkImageSubresourceLayers layers{aspect_of(resource), 0, 0, resource.layers};
    const Subresource& top = resource.subresources.front();
    const VkImageResolve all{layers, {}, layers, {}, {top.width, top.height, 1}};
    vkCmdResolveImage(commands, made.image, kLayout, source, kLayout, 1, &all);
    barrier();
  }
  for (const Subresource& part : resource.subresources) {
    const VkBufferImageCopy copy = copy_of(resource, part);
    vkCmdCopyImageToBuffer(commands, source, kLayout, made.buffer.handle, 1, &copy);
  }
}

void Vulkan::barrier() const {
  const VkMemoryBarrier all{VK_STRUCTURE_TYPE_MEMORY_BARRIER, nullptr, VK_ACCESS_MEMORY_WRITE_BIT,
                            VK_ACCESS_MEMORY_READ_BIT | VK_ACCESS_MEMORY_WRITE_BIT | VK_ACCESS_HOST_READ_BIT};
  vkCmdPipelineBarrier(commands, VK_PIPELINE_STAGE_ALL_COMMANDS_BIT,
                       VK_PIPELINE_STAGE_ALL_COMMANDS_BIT | VK_PIPELINE_STAGE_HOST_BIT, 0, 1, &all, 0, nullptr, 0,
                       nullptr);
}

void Vulkan::finish() const {
  barrier();
  VK_CHECK(vkEndCommandBuffer(commands));
  VkQueue queue = VK_NULL_HANDLE;
  vkGetDeviceQueue(device, 0, 0, &queue);
  const VkSubmitInfo submit{VK_STRUCTURE_TYPE_SUBMIT_INFO, nullptr, 0, nullptr, nullptr, 1, &commands};
  VK_CHECK(vkQueueSubmit(queue, 1, &submit, {}));
  VK_CHECK(vkQueueWaitIdle(queue));
}

}  // namespace d3dcheck
