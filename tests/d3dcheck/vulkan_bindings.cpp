// Gives each variable of each stage a binding of its own, in one set, and points it at the scene's resources.
// SPIR-V made from DXIL names registers, where several classes share a number, so the modules are renumbered.
#include <algorithm>

#include "tests/d3dcheck/container.h"
#include "tests/d3dcheck/vulkan_device.h"

namespace d3dcheck {
namespace {

VkDescriptorType descriptor_type(Kind kind) {
  return kind == Kind::Acceleration ? VK_DESCRIPTOR_TYPE_ACCELERATION_STRUCTURE_KHR
                                    : static_cast<VkDescriptorType>(kind);
}

bool can_serve(Kind resource, Kind variable) {
  if (resource == Kind::TextureAndSampler && (variable == Kind::Sampler || variable == Kind::Texture)) return true;
  if (resource == Kind::Addressed) return variable == Kind::Storage;
  // A storage resource that is only read may have become a shader resource view.
  if (variable == Kind::Texture && (resource == Kind::StorageImage || resource == Kind::InputAttachment)) return true;
  if (variable == Kind::UniformTexels && resource == Kind::StorageTexels) return true;
  return resource == variable;
}

// dxil-spirv declares each typed view of a descriptor heap as a runtime array at set 0, binding 0.
bool is_heap(const VulkanRun& run, const Variable& variable) {
  return run.from_dxil && variable.count == 0 && variable.place == Place{0, 0};
}

// The resource behind each element of the variable.
std::map<uint32_t, size_t> find_elements(const VulkanRun& run, const Variable& variable) {
  std::map<uint32_t, size_t> elements;
  for (uint32_t index = 0; index < run.scene.resources.size(); ++index) {
    const Resource& resource = run.scene.resources[index];
    if (!can_serve(resource.kind, variable.kind)) continue;
    if (is_heap(run, variable))
      elements[index + (variable.kind == Kind::Sampler ? kFirstHeapSampler : kFirstHeapView)] = index;
    else if (run.from_dxil ? std::ranges::count(resource.registers, variable.place) > 0
                           : resource.place == variable.place)
      elements[resource.element] = index;
  }
  if (elements.empty() && variable.place != kRuntimePlace)
    throw std::runtime_error("nothing of the right class is bound at register " +
                             std::to_string(variable.place.second) + " of space " +
                             std::to_string(variable.place.first));
  return elements;
}

void write_descriptor(const Vulkan& vulkan, VkWriteDescriptorSet write, const Variable& variable,
                      const Resource& resource, const VulkanResource& made) {
  const VkDescriptorBufferInfo buffer{made.buffer.handle, 0, VK_WHOLE_SIZE};
  VkDescriptorImageInfo image{made.sampler, made.converted_view, kLayout};
  if (image.imageView == VK_NULL_HANDLE && resource.is_image() && variable.kind != Kind::Sampler)
    image.imageView =
        vulkan.view(resource, made.image, variable.kind == Kind::InputAttachment ? resource.image : variable.image);
  VkBufferView texels = VK_NULL_HANDLE;
  if (variable.kind == Kind::UniformTexels || variable.kind == Kind::StorageTexels) {
    const VkBufferViewCreateInfo info{.sType = VK_STRUCTURE_TYPE_BUFFER_VIEW_CREATE_INFO,
                                      .buffer = made.buffer.handle,
                                      .format = static_cast<VkFormat>(resource.image.format->vulkan),
                                      .range = VK_WHOLE_SIZE};
    VK_CHECK(vkCreateBufferView(vulkan.device, &info, nullptr, &texels));
  }
  const VkWriteDescriptorSetAccelerationStructureKHR structure{
      VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET_ACCELERATION_STRUCTURE_KHR, nullptr, 1, &made.acceleration};
  write.pNext = variable.kind == Kind::Acceleration ? &structure : nullptr;
  write.pBufferInfo = &buffer;
  write.pImageInfo = &image;
  write.pTexelBufferView = &texels;
  vkUpdateDescriptorSets(vulkan.device, 1, &write, 0, nullptr);
}

void fill_set(const VulkanRun& run, VkDescriptorSet set, const std::vector<Variable>& variables,
              const Words& runtime_data) {
  for (uint32_t binding = 0; binding < variables.size(); ++binding) {
    const Variable& variable = variables[binding];
    VkWriteDescriptorSet write{VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET, nullptr, set, binding, 0, 1,
                               descriptor_type(variable.kind)};
    if (variable.place == kRuntimePlace)
      write_descriptor(run.vulkan, write, variable, {}, {run.vulkan.buffer(runtime_data)});
    for (const auto& [element, index] : find_elements(run, variable)) {
      if (variable.count != 0 && element >= variable.count) break;
      write.dstArrayElement = element;
      write_descriptor(run.vulkan, write, variable, run.scene.resources[index], run.resources[index]);
    }
  }
}

Words push_constants(const VulkanRun& run) {
  Words words;
  for (const Resource& resource : run.scene.resources)
    if (resource.place == kPushPlace) words = resource.words;
  for (const size_t index : run.scene.all(Kind::Addressed))
    std::memcpy(&words.at(size_t{2} * run.scene.resources[index].place.second), &run.resources[index].buffer.address,
                sizeof(VkDeviceAddress));
  return words;
}

}  // namespace

void VulkanRun::bind() {
  std::vector<Variable> variables;
  std::vector<VkDescriptorSetLayoutBinding> bindings;
  std::vector<VkDescriptorPoolSize> sizes;
  const auto passes = static_cast<uint32_t>(from_dxil ? scene.runtime_data.size() : 1);
  std::vector<std::string*> modules;
  for (std::string& module : spirv) modules.push_back(&module);
  for (std::string& module : ray_spirv) modules.push_back(&module);
  for (std::string* given : modules) {
    std::string& module = *given;
    if (module.empty()) continue;
    for (const Variable& variable : reflect(module).variables) {
      const auto binding = static_cast<uint32_t>(variables.size());
      const uint32_t count =
          variable.count != 0 ? variable.count : kFirstHeapView + static_cast<uint32_t>(resources.size());
      set_word(module, variable.set_offset, 0);
      set_word(module, variable.binding_offset, binding);
      variables.push_back(variable);
      bindings.push_back({binding, descriptor_type(variable.kind), count, VK_SHADER_STAGE_ALL});
      for (const auto& [element, index] : find_elements(*this, variable))
        if (resources[index].converted_view != VK_NULL_HANDLE)
          bindings.back().pImmutableSamplers = &resources[index].sampler;
      constexpr uint32_t kMostPlanes = 3;
      sizes.push_back({descriptor_type(variable.kind), count * passes * kMostPlanes});
    }
  }
  const auto count = static_cast<uint32_t>(bindings.size());
  const VkDescriptorSetLayoutCreateInfo set_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0, count,
                                                 bindings.data()};
  VkDescriptorSetLayout set_layout = VK_NULL_HANDLE;
  VK_CHECK(vkCreateDescriptorSetLayout(vulkan.device, &set_info, nullptr, &set_layout));
  const VkPushConstantRange push{VK_SHADER_STAGE_ALL, 0, kPushBytes};
  const VkPipelineLayoutCreateInfo layout_info{
      VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set_layout, 1, &push};
  VK_CHECK(vkCreatePipelineLayout(vulkan.device, &layout_info, nullptr, &layout));

  const VkDescriptorPoolCreateInfo pool{
      VK_STRUCTURE_TYPE_DESCRIPTOR_POOL_CREATE_INFO, nullptr, 0, passes, count, sizes.data()};
  VkDescriptorSetAllocateInfo allocation{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO, nullptr, {}, 1, &set_layout};
  VK_CHECK(vkCreateDescriptorPool(vulkan.device, &pool, nullptr, &allocation.descriptorPool));
  sets.resize(passes);
  for (uint32_t pass = 0; pass < passes; ++pass) {
    VK_CHECK(vkAllocateDescriptorSets(vulkan.device, &allocation, &sets[pass]));
    fill_set(*this, sets[pass], variables, scene.runtime_data[pass]);
  }
  vkCmdPushConstants(vulkan.commands, layout, VK_SHADER_STAGE_ALL, 0, kPushBytes, push_constants(*this).data());
}

}  // namespace d3dcheck
