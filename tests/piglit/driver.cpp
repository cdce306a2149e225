// The driver's entry points, and the objects that pipelines are made from.
#include <dlfcn.h>
#include <vulkan/vk_icd.h>

#include <algorithm>
#include <array>
#include <string_view>

#include "tests/piglit/judge.h"

namespace judge {
namespace {

// With these, Zink would give pipelines in parts or leave state dynamic. We make one Vulkan pipeline for each of
// Zink's.
constexpr std::array<std::string_view, 10> kHiddenExtensions = {"VK_EXT_shader_object",
                                                                "VK_EXT_graphics_pipeline_library",
                                                                "VK_EXT_descriptor_buffer",
                                                                "VK_EXT_descriptor_heap",
                                                                "VK_EXT_vertex_input_dynamic_state",
                                                                "VK_EXT_extended_dynamic_state",
                                                                "VK_EXT_extended_dynamic_state2",
                                                                "VK_EXT_extended_dynamic_state3",
                                                                "VK_EXT_multi_draw",
                                                                "VK_EXT_mesh_shader"};

struct Handles {
  std::mutex mutex;
  std::map<const void*, Known> facts;
};

// Never destroyed, since Zink's threads may outlive our statics.
Handles& handles() {
  static auto& all = *new Handles;
  return all;
}

template <class Function>
Function of_lavapipe(const char* name) {
  static void* const kLibrary = dlopen("libvulkan_lvp.so", RTLD_NOW | RTLD_LOCAL);
  return reinterpret_cast<Function>(dlsym(kLibrary, name));
}

PFN_vkVoidFunction intercept(std::string_view name, PFN_vkVoidFunction found) {
  if (found == nullptr) return nullptr;
#define JUDGE_INTERCEPT(command)                                 \
  if (name == "vk" #command) {                                   \
    lavapipe.command = reinterpret_cast<PFN_vk##command>(found); \
    return reinterpret_cast<PFN_vkVoidFunction>(command);        \
  }
  JUDGE_COMMANDS(JUDGE_INTERCEPT)
#undef JUDGE_INTERCEPT
  return found;
}

}  // namespace

Known known(const void* handle) {
  const std::lock_guard lock(handles().mutex);
  return handles().facts[handle];
}

void remember(const void* handle, Known facts) {
  const std::lock_guard lock(handles().mutex);
  handles().facts[handle] = std::move(facts);
}

const dovetail_vk_object* adapter_device() {
  static const dovetail_vk_object* const kDevice = [] {
    // vkd3d would make a sampled image of a storage image's SRV, and runs nothing newer than shader model 6.5.
    const dovetail_layout_desc layouts{.struct_size = sizeof layouts, .read_only_storage = DOVETAIL_READ_ONLY_AS_UAV};
    constexpr uint64_t kNative16BitOps = 0x40000;
    const dovetail_vk_device_desc desc{
        .struct_size = sizeof desc,
        .find_object =
            [](void*, VkObjectType, uint64_t handle) {
              const Known facts = known(std::bit_cast<void*>(handle));
              if (!facts.object) problem_of_missing_object = facts.problem;
              return facts.object.get();
            },
        .layouts = &layouts,
        .device = {kNative16BitOps, DOVETAIL_VERSION_OF(6, 5), DOVETAIL_VERSION_OF(1, 7)},
        .no_sampler_data = 1};
    dovetail_vk_object* device = nullptr;
    dovetail_vk_create_device(&desc, &device, nullptr);
    return device;
  }();
  return kDevice;
}

// NOLINTBEGIN(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)

PFN_vkVoidFunction GetDeviceProcAddr(VkDevice device, const char* name) {
  return intercept(name, lavapipe.GetDeviceProcAddr(device, name));
}

VkResult EnumerateDeviceExtensionProperties(VkPhysicalDevice device, const char* layer, uint32_t* count,
                                            VkExtensionProperties* properties) {
  uint32_t total = 0;
  lavapipe.EnumerateDeviceExtensionProperties(device, layer, &total, nullptr);
  std::vector<VkExtensionProperties> shown(total);
  lavapipe.EnumerateDeviceExtensionProperties(device, layer, &total, shown.data());
  std::erase_if(shown, [](const VkExtensionProperties& each) {
    return std::ranges::count(kHiddenExtensions, each.extensionName) != 0;
  });
  *count = std::min<uint32_t>(properties != nullptr ? *count : total, shown.size());
  if (properties != nullptr) std::copy_n(shown.begin(), *count, properties);
  return *count == shown.size() ? VK_SUCCESS : VK_INCOMPLETE;
}

VkResult CreateShaderModule(VkDevice device, const VkShaderModuleCreateInfo* info,
                            const VkAllocationCallbacks* allocator, VkShaderModule* module) {
  const VkResult result = lavapipe.CreateShaderModule(device, info, allocator, module);
  remember(*module, adapt(dovetail_vk_create_shader_module, info));
  return result;
}

VkResult CreateDescriptorSetLayout(VkDevice device, const VkDescriptorSetLayoutCreateInfo* info,
                                   const VkAllocationCallbacks* allocator, VkDescriptorSetLayout* layout) {
  const VkResult result = lavapipe.CreateDescriptorSetLayout(device, info, allocator, layout);
  remember(*layout, adapt(dovetail_vk_create_set_layout, info));
  return result;
}

VkResult CreatePipelineLayout(VkDevice device, const VkPipelineLayoutCreateInfo* info,
                              const VkAllocationCallbacks* allocator, VkPipelineLayout* layout) {
  VkPipelineLayoutCreateInfo widened = *info;
  widened.pushConstantRangeCount = 1;
  widened.pPushConstantRanges = &kAllPushConstants;
  const VkResult result = lavapipe.CreatePipelineLayout(device, &widened, allocator, layout);
  remember(*layout, adapt(dovetail_vk_create_pipeline_layout, info));
  return result;
}

}  // namespace judge

extern "C" VkResult vk_icdNegotiateLoaderICDInterfaceVersion(uint32_t* version) {
  return judge::of_lavapipe<PFN_vkNegotiateLoaderICDInterfaceVersion>(__func__)(version);
}

extern "C" PFN_vkVoidFunction vk_icdGetInstanceProcAddr(VkInstance instance, const char* name) {
  return judge::intercept(name, judge::of_lavapipe<PFN_vkGetInstanceProcAddr>(__func__)(instance, name));
}

extern "C" PFN_vkVoidFunction vk_icdGetPhysicalDeviceProcAddr(VkInstance instance, const char* name) {
  return judge::intercept(name, judge::of_lavapipe<PFN_vkGetInstanceProcAddr>(__func__)(instance, name));
}

// NOLINTEND(readability-identifier-naming, readability-inconsistent-declaration-parameter-name)
