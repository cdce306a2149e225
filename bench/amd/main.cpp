// Compiles one pipeline with AMD's open Vulkan driver (RADV) for a Radeon RX 6800, and prints what the machine code
// costs: instructions, cycles, vector registers and scratch bytes, summed over the stages. Cycles are the driver's
// estimate of inverse throughput. It needs no GPU, but a RADV that can pretend to have one, as Debian 12's can.
#include <vulkan/vulkan.h>

#include <array>
#include <cstdlib>
#include <iostream>
#include <map>
#include <span>
#include <stdexcept>
#include <string>
#include <vector>

#include "rebind.h"

namespace dovetail::bench {
namespace {

void check(VkResult result, const char* call) {
  if (result != VK_SUCCESS) throw std::runtime_error(std::string(call) + " failed with " + std::to_string(result));
}

VkDevice make_device() {
  // NOLINTBEGIN(concurrency-mt-unsafe): there is one thread.
  setenv("RADV_FORCE_FAMILY", "navi21", 1);
  setenv("MESA_SHADER_CACHE_DISABLE", "true", 1);
  setenv("VK_ICD_FILENAMES", "/usr/share/vulkan/icd.d/radeon_icd.x86_64.json", 0);
  // NOLINTEND(concurrency-mt-unsafe)
  VkApplicationInfo application{VK_STRUCTURE_TYPE_APPLICATION_INFO};
  application.apiVersion = VK_API_VERSION_1_3;
  const VkInstanceCreateInfo instance_info{VK_STRUCTURE_TYPE_INSTANCE_CREATE_INFO, nullptr, 0, &application};
  VkInstance instance = VK_NULL_HANDLE;
  check(vkCreateInstance(&instance_info, nullptr, &instance), "vkCreateInstance");
  uint32_t count = 1;
  VkPhysicalDevice physical = VK_NULL_HANDLE;
  check(vkEnumeratePhysicalDevices(instance, &count, &physical), "vkEnumeratePhysicalDevices");
  VkPhysicalDevicePipelineExecutablePropertiesFeaturesKHR statistics{
      VK_STRUCTURE_TYPE_PHYSICAL_DEVICE_PIPELINE_EXECUTABLE_PROPERTIES_FEATURES_KHR, nullptr, VK_TRUE};
  const char* extension = VK_KHR_PIPELINE_EXECUTABLE_PROPERTIES_EXTENSION_NAME;
  const float priority = 1;
  const VkDeviceQueueCreateInfo queue{VK_STRUCTURE_TYPE_DEVICE_QUEUE_CREATE_INFO, nullptr, 0, 0, 1, &priority};
  const VkDeviceCreateInfo info{
      VK_STRUCTURE_TYPE_DEVICE_CREATE_INFO, &statistics, 0, 1, &queue, 0, nullptr, 1, &extension};
  VkDevice device = VK_NULL_HANDLE;
  check(vkCreateDevice(physical, &info, nullptr, &device), "vkCreateDevice");
  return device;
}

VkPipelineLayout make_layout(VkDevice device, const Bindings& bindings) {
  const VkDescriptorSetLayoutCreateInfo set_info{VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO, nullptr, 0,
                                                 static_cast<uint32_t>(bindings.size()), bindings.data()};
  VkDescriptorSetLayout set = VK_NULL_HANDLE;
  check(vkCreateDescriptorSetLayout(device, &set_info, nullptr, &set), "vkCreateDescriptorSetLayout");
  const VkPushConstantRange push{VK_SHADER_STAGE_ALL, 0, 256};
  const VkPipelineLayoutCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO, nullptr, 0, 1, &set, 1, &push};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  check(vkCreatePipelineLayout(device, &info, nullptr, &layout), "vkCreatePipelineLayout");
  return layout;
}

VkPipeline make_graphics(VkDevice device, const VkPipelineShaderStageCreateInfo* stages, VkPipelineLayout layout) {
  std::array<VkVertexInputAttributeDescription, 32> attributes{};
  for (uint32_t i = 0; i < 32; ++i) attributes[i] = {i, 0, VK_FORMAT_R32G32B32A32_SFLOAT, i * 16};
  const VkVertexInputBindingDescription buffer{0, 512};
  const VkPipelineVertexInputStateCreateInfo input{
      VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO, nullptr, 0, 1, &buffer, 32, attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO,
                                                        nullptr, 0, VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  const VkViewport viewport{0, 0, 64, 64, 0, 1};
  const VkRect2D scissor{{0, 0}, {64, 64}};
  const VkPipelineViewportStateCreateInfo view{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO, nullptr, 0, 1, &viewport, 1, &scissor};
  const VkPipelineRasterizationStateCreateInfo raster{VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO};
  const VkPipelineMultisampleStateCreateInfo samples{VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, nullptr,
                                                     0, VK_SAMPLE_COUNT_1_BIT};
  const VkPipelineDepthStencilStateCreateInfo depth{VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO};
  VkPipelineColorBlendAttachmentState target{};
  target.colorWriteMask = 15;
  const std::vector targets(8, target);
  const std::vector formats(8, VK_FORMAT_R32G32B32A32_SFLOAT);
  const VkPipelineColorBlendStateCreateInfo blend{VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  nullptr,
                                                  0,
                                                  VK_FALSE,
                                                  VK_LOGIC_OP_COPY,
                                                  8,
                                                  targets.data()};
  const VkPipelineRenderingCreateInfo rendering{
      VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 8, formats.data(), VK_FORMAT_D32_SFLOAT};
  const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          &rendering,
                                          VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR,
                                          2,
                                          stages,
                                          &input,
                                          &assembly,
                                          nullptr,
                                          &view,
                                          &raster,
                                          &samples,
                                          &depth,
                                          &blend,
                                          nullptr,
                                          layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateGraphicsPipelines(device, nullptr, 1, &info, nullptr, &pipeline), "vkCreateGraphicsPipelines");
  return pipeline;
}

VkPipeline make_compute(VkDevice device, const VkPipelineShaderStageCreateInfo& stage, VkPipelineLayout layout) {
  const VkComputePipelineCreateInfo info{VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO, nullptr,
                                         VK_PIPELINE_CREATE_CAPTURE_STATISTICS_BIT_KHR, stage, layout};
  VkPipeline pipeline = VK_NULL_HANDLE;
  check(vkCreateComputePipelines(device, nullptr, 1, &info, nullptr, &pipeline), "vkCreateComputePipelines");
  return pipeline;
}

VkPipeline make_pipeline(VkDevice device, std::span<char*> files) {
  Bindings bindings;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const char* file : files) {
    const Words words = read_rebound(file, bindings);
    const VkShaderModuleCreateInfo info{VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, words.size() * 4,
                                        words.data()};
    VkShaderModule module = VK_NULL_HANDLE;
    check(vkCreateShaderModule(device, &info, nullptr, &module), "vkCreateShaderModule");
    const VkShaderStageFlagBits stage = files.size() == 1 ? VK_SHADER_STAGE_COMPUTE_BIT
                                        : stages.empty()  ? VK_SHADER_STAGE_VERTEX_BIT
                                                          : VK_SHADER_STAGE_FRAGMENT_BIT;
    stages.push_back({VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, nullptr, 0, stage, module, "main"});
  }
  VkPipelineLayout layout = make_layout(device, bindings);
  return files.size() == 1 ? make_compute(device, stages[0], layout) : make_graphics(device, stages.data(), layout);
}

void print_costs(std::span<char*> files) {
  VkDevice device = make_device();
  VkPipeline pipeline = make_pipeline(device, files);
  const auto get_statistics = reinterpret_cast<PFN_vkGetPipelineExecutableStatisticsKHR>(
      vkGetDeviceProcAddr(device, "vkGetPipelineExecutableStatisticsKHR"));
  std::map<std::string, uint64_t> sums;
  for (uint32_t stage = 0; stage < files.size(); ++stage) {
    const VkPipelineExecutableInfoKHR executable{VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_INFO_KHR, nullptr, pipeline,
                                                 stage};
    uint32_t count = 64;
    std::vector<VkPipelineExecutableStatisticKHR> found(count, {VK_STRUCTURE_TYPE_PIPELINE_EXECUTABLE_STATISTIC_KHR});
    check(get_statistics(device, &executable, &count, found.data()), "vkGetPipelineExecutableStatisticsKHR");
    for (const VkPipelineExecutableStatisticKHR& statistic : std::span(found).first(count))
      sums[statistic.name] += statistic.value.u64;
  }
  for (const char* name : {"Instructions", "Inverse Throughput", "VGPRs", "Scratch size"})
    std::cout << sums.at(name) << ' ';
  std::cout << '\n';
}

}  // namespace
}  // namespace dovetail::bench

int main(int argc, char** argv) try {
  if (argc != 2 && argc != 3) throw std::runtime_error("give a vertex and a fragment shader, or a compute shader");
  dovetail::bench::print_costs({argv + 1, argv + argc});
  return 0;
} catch (const std::exception& error) {
  std::cerr << "dovetail-amd-stats: " << error.what() << '\n';
  return 1;
}
