#include "samples/layer/scene/objects.h"

#include <fstream>
#include <stdexcept>
#include <utility>

namespace scene {
namespace {

void check(VkResult result, const std::string& object) {
  if (result != VK_SUCCESS) throw std::runtime_error("cannot make " + object + ": VkResult " + std::to_string(result));
}

template <class Vector>
uint32_t count(const Vector& items) {
  return static_cast<uint32_t>(items.size());
}

Words read_spirv(const std::string& path) {
  std::ifstream file(path, std::ios::binary | std::ios::ate);
  if (!file) throw std::runtime_error("cannot read " + path);
  Words words(static_cast<size_t>(file.tellg()) / 4);
  file.seekg(0).read(reinterpret_cast<char*>(words.data()), static_cast<std::streamsize>(words.size() * 4));
  return words;
}

VkShaderStageFlagBits stage_of(const std::string& shader) {
  if (shader.ends_with(".vert")) return VK_SHADER_STAGE_VERTEX_BIT;
  if (shader.ends_with(".tesc")) return VK_SHADER_STAGE_TESSELLATION_CONTROL_BIT;
  if (shader.ends_with(".tese")) return VK_SHADER_STAGE_TESSELLATION_EVALUATION_BIT;
  return shader.ends_with(".frag") ? VK_SHADER_STAGE_FRAGMENT_BIT : VK_SHADER_STAGE_COMPUTE_BIT;
}

struct Specialization {
  std::vector<VkSpecializationMapEntry> entries;
  VkSpecializationInfo info{};

  explicit Specialization(const Words& constants) {
    for (uint32_t id = 0; id < count(constants); ++id) entries.push_back({id, id * 4, 4});
    info = {count(entries), entries.data(), constants.size() * 4, constants.data()};
  }
};

VkPipelineColorBlendAttachmentState blend_state(bool premultiplied) {
  return {.blendEnable = premultiplied,
          .srcColorBlendFactor = VK_BLEND_FACTOR_ONE,
          .dstColorBlendFactor = VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA,
          .srcAlphaBlendFactor = VK_BLEND_FACTOR_ZERO,
          .dstAlphaBlendFactor = VK_BLEND_FACTOR_ONE,
          .colorWriteMask = 0xf};
}

}  // namespace

template <class Handle>
Handle Objects::own(Handle handle, Destroy<Handle> destroy) {
  destroyers_.emplace_back([=, this] { destroy(vk_.device, handle, nullptr); });
  return handle;
}

Objects::Objects(Driver& driver, std::string shader_folder) : vk_(driver), shader_folder_(std::move(shader_folder)) {
  const VkPipelineCacheCreateInfo info{VK_STRUCTURE_TYPE_PIPELINE_CACHE_CREATE_INFO};
  check(vk_.vkCreatePipelineCache(vk_.device, &info, nullptr, &cache_), "a pipeline cache");
  own(cache_, vk_.vkDestroyPipelineCache);
}

Objects::~Objects() {
  for (const auto& destroy : destroyers_) destroy();
}

Set Objects::set(VkShaderStageFlags stages, const std::vector<Descriptor>& descriptors) {
  std::vector<VkDescriptorSetLayoutBinding> bindings(descriptors.size());
  for (uint32_t i = 0; i < count(bindings); ++i) bindings[i] = {i, descriptors[i].type, 1, stages};
  const VkDescriptorSetLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_CREATE_INFO,
                                             .bindingCount = count(bindings),
                                             .pBindings = bindings.data()};
  Set set;
  check(vk_.vkCreateDescriptorSetLayout(vk_.device, &info, nullptr, &set.layout), "a set layout");
  own(set.layout, vk_.vkDestroyDescriptorSetLayout);

  const VkDescriptorSetAllocateInfo allocation{.sType = VK_STRUCTURE_TYPE_DESCRIPTOR_SET_ALLOCATE_INFO,
                                               .descriptorPool = vk_.pool,
                                               .descriptorSetCount = 1,
                                               .pSetLayouts = &set.layout};
  check(vk_.vkAllocateDescriptorSets(vk_.device, &allocation, &set.handle), "a descriptor set");
  for (uint32_t i = 0; i < count(descriptors); ++i) {
    const VkDescriptorImageInfo image{vk_.sampler, descriptors[i].image, VK_IMAGE_LAYOUT_GENERAL};
    const VkDescriptorBufferInfo buffer{descriptors[i].buffer, 0, VK_WHOLE_SIZE};
    const VkWriteDescriptorSet write{.sType = VK_STRUCTURE_TYPE_WRITE_DESCRIPTOR_SET,
                                     .dstSet = set.handle,
                                     .dstBinding = i,
                                     .descriptorCount = 1,
                                     .descriptorType = descriptors[i].type,
                                     .pImageInfo = &image,
                                     .pBufferInfo = &buffer};
    vk_.vkUpdateDescriptorSets(vk_.device, 1, &write, 0, nullptr);
  }
  return set;
}

VkPipelineLayout Objects::layout(const Set& first, const Set& second, const std::vector<VkPushConstantRange>& ranges) {
  const VkDescriptorSetLayout sets[] = {first.layout, second.layout};
  const VkPipelineLayoutCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_LAYOUT_CREATE_INFO,
                                        .setLayoutCount = 2,
                                        .pSetLayouts = sets,
                                        .pushConstantRangeCount = count(ranges),
                                        .pPushConstantRanges = ranges.data()};
  VkPipelineLayout layout = VK_NULL_HANDLE;
  check(vk_.vkCreatePipelineLayout(vk_.device, &info, nullptr, &layout), "a pipeline layout");
  return own(layout, vk_.vkDestroyPipelineLayout);
}

VkPipelineShaderStageCreateInfo Objects::stage(const std::string& shader, const VkSpecializationInfo* constants) {
  const Words spirv = read_spirv(shader_folder_ + "/" + shader + ".spv");
  const VkShaderModuleCreateInfo info{
      .sType = VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, .codeSize = spirv.size() * 4, .pCode = spirv.data()};
  VkShaderModule module = VK_NULL_HANDLE;
  check(vk_.vkCreateShaderModule(vk_.device, &info, nullptr, &module), "a module of " + shader);
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO,
          .stage = stage_of(shader),
          .module = own(module, vk_.vkDestroyShaderModule),
          .pName = "main",
          .pSpecializationInfo = constants};
}

VkPipeline Objects::compute_pipeline(VkPipelineLayout layout, const std::string& shader, const Words& constants) {
  const Specialization specialization(constants);
  const VkComputePipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_COMPUTE_PIPELINE_CREATE_INFO,
                                         .stage = stage(shader, &specialization.info),
                                         .layout = layout};
  VkPipeline made = VK_NULL_HANDLE;
  check(vk_.vkCreateComputePipelines(vk_.device, cache_, 1, &info, nullptr, &made), "the pipeline of " + shader);
  return own(made, vk_.vkDestroyPipeline);
}

VkPipeline Objects::graphics_pipeline(VkPipelineLayout layout, const GraphicsPipeline& pipeline) {
  const Specialization specialization(pipeline.constants);
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  stages.reserve(pipeline.shaders.size());
  for (const std::string& shader : pipeline.shaders) stages.push_back(stage(shader, &specialization.info));

  const VkPipelineVertexInputStateCreateInfo input{.sType = VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
                                                   .vertexBindingDescriptionCount = count(pipeline.bindings),
                                                   .pVertexBindingDescriptions = pipeline.bindings.data(),
                                                   .vertexAttributeDescriptionCount = count(pipeline.attributes),
                                                   .pVertexAttributeDescriptions = pipeline.attributes.data()};
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, .topology = pipeline.topology};
  const VkPipelineTessellationStateCreateInfo tessellation{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO, .patchControlPoints = 4};
  const VkViewport viewport{0, 0, kWidth, kHeight, 0, 1};
  const VkRect2D scissor{{0, 0}, {kWidth, kHeight}};
  const VkPipelineViewportStateCreateInfo viewports{.sType = VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                    .viewportCount = 1,
                                                    .pViewports = &viewport,
                                                    .scissorCount = 1,
                                                    .pScissors = &scissor};
  const VkPipelineRasterizationStateCreateInfo rasterization{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO, .cullMode = pipeline.cull, .lineWidth = 1};
  const VkPipelineMultisampleStateCreateInfo multisample{
      .sType = VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO, .rasterizationSamples = kSamples};
  const VkPipelineDepthStencilStateCreateInfo depth{.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
                                                    .depthTestEnable = pipeline.depth_test,
                                                    .depthWriteEnable = VK_TRUE,
                                                    .depthCompareOp = VK_COMPARE_OP_LESS};
  const VkPipelineColorBlendAttachmentState attachment = blend_state(pipeline.premultiplied_blend);
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = 1,
                                                  .pAttachments = &attachment};
  const VkPipelineRenderingCreateInfo rendering{.sType = VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO,
                                                .colorAttachmentCount = 1,
                                                .pColorAttachmentFormats = &kColourFormat,
                                                .depthAttachmentFormat = kDepthFormat};
  const VkGraphicsPipelineCreateInfo info{.sType = VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          .pNext = &rendering,
                                          .stageCount = count(stages),
                                          .pStages = stages.data(),
                                          .pVertexInputState = &input,
                                          .pInputAssemblyState = &assembly,
                                          .pTessellationState = &tessellation,
                                          .pViewportState = &viewports,
                                          .pRasterizationState = &rasterization,
                                          .pMultisampleState = &multisample,
                                          .pDepthStencilState = &depth,
                                          .pColorBlendState = &blend,
                                          .layout = layout};
  VkPipeline made = VK_NULL_HANDLE;
  check(vk_.vkCreateGraphicsPipelines(vk_.device, cache_, 1, &info, nullptr, &made),
        "the pipeline of " + pipeline.shaders.back());
  return own(made, vk_.vkDestroyPipeline);
}

}  // namespace scene
