// A small graphics pipeline as Vulkan's create-infos, for tests to change. Handles are the objects' addresses.
#pragma once

#include <dovetail_vulkan.h>
#include <gmock/gmock.h>

#include <bit>
#include <memory>
#include <stdexcept>
#include <string>
#include <vector>

#include "tests/support/dxil.h"
#include "tests/support/spirv.h"

namespace dovetail::test {

using VkObject = std::shared_ptr<dovetail_vk_object>;

template <class Handle>
Handle handle_of(const VkObject& object) {
  return std::bit_cast<Handle>(uint64_t{std::bit_cast<uintptr_t>(object.get())});
}

// For a pointer that Vulkan says is ignored. Reading it crashes.
template <class T>
void dangle(const T*& pointer) {
  pointer = std::bit_cast<const T*>(uintptr_t{16});
}

// Throws the message of a failure.
template <class Create, class... Arguments>
VkObject adapt(Create create, const Arguments&... arguments) {
  dovetail_vk_object* object = nullptr;
  dovetail_error error;
  if (create(arguments..., &object, &error) != DOVETAIL_OK) throw std::runtime_error(error.message);
  return {object, dovetail_vk_destroy};
}

inline auto fails_with(const std::string& text) {
  return ::testing::ThrowsMessage<std::runtime_error>(::testing::HasSubstr(text));
}

inline const Spirv& adapter_vertex_shader() {
  static const Spirv kModule = compile_glsl(ir::Stage::Vertex, R"(
    layout(location = 0) in vec4 position;
    layout(location = 1) in vec4 tint_in;
    layout(location = 0) out vec4 tint;
    layout(constant_id = 0) const float size = 4;
    void main() { gl_Position = position; gl_PointSize = size; tint = tint_in; })");
  return kModule;
}

inline const Spirv& adapter_fragment_shader() {
  static const Spirv kModule = compile_glsl(ir::Stage::Fragment, R"(
    layout(location = 0) in vec4 tint;
    layout(set = 1, binding = 0) uniform Light { vec4 light; };
    layout(location = 0) out vec4 first;
    layout(location = 1) out vec4 second;
    void main() { first = tint; second = light; })");
  return kModule;
}

class Adapter : public ::testing::Test {
 protected:
  Adapter() {
    const VkDescriptorSetLayoutBinding light{0, VK_DESCRIPTOR_TYPE_UNIFORM_BUFFER, 1, VK_SHADER_STAGE_FRAGMENT_BIT};
    sets = {set_layout({}), set_layout({light})};
    layout = pipeline_layout({sets[0], sets[1]});
    info.layout = handle_of<VkPipelineLayout>(layout);
    add_stage(VK_SHADER_STAGE_VERTEX_BIT, adapter_vertex_shader());
    add_stage(VK_SHADER_STAGE_FRAGMENT_BIT, adapter_fragment_shader());
  }

  VkObject set_layout(const std::vector<VkDescriptorSetLayoutBinding>& list, const void* chain = nullptr) const {
    const VkDescriptorSetLayoutCreateInfo given{
        .pNext = chain, .bindingCount = static_cast<uint32_t>(list.size()), .pBindings = list.data()};
    return adapt(dovetail_vk_create_set_layout, device.get(), &given);
  }

  VkObject pipeline_layout(const std::vector<VkObject>& objects) const {
    std::vector<VkDescriptorSetLayout> handles(objects.size());
    std::ranges::transform(objects, handles.begin(), handle_of<VkDescriptorSetLayout>);
    const VkPipelineLayoutCreateInfo given{.setLayoutCount = static_cast<uint32_t>(handles.size()),
                                           .pSetLayouts = handles.data()};
    return adapt(dovetail_vk_create_pipeline_layout, device.get(), &given);
  }

  void add_stage(VkShaderStageFlagBits stage, const Spirv& code) {
    const VkShaderModuleCreateInfo given{.codeSize = bytes_of(code).size(), .pCode = code.data()};
    modules.push_back(adapt(dovetail_vk_create_shader_module, device.get(), &given));
    stages.push_back({.stage = stage, .module = handle_of<VkShaderModule>(modules.back()), .pName = "main"});
    info.pStages = stages.data();
    info.stageCount = static_cast<uint32_t>(stages.size());
  }

  void make_dynamic(const std::vector<VkDynamicState>& states) {
    dynamic_states = states;
    dynamic = {.dynamicStateCount = static_cast<uint32_t>(states.size()), .pDynamicStates = dynamic_states.data()};
  }

  VkObject create(const VkGraphicsPipelineCreateInfo& given, dovetail_cache* cache = nullptr) const {
    return adapt(dovetail_vk_create_graphics_pipeline, device.get(), cache, &given);
  }

  static const dovetail_vk_variant& variant_of(const VkObject& pipeline, const dovetail_vk_state* state = nullptr) {
    const dovetail_vk_variant* variant = nullptr;
    dovetail_error error;
    if (dovetail_vk_get_variant(pipeline.get(), nullptr, state, &variant, &error) != DOVETAIL_OK) {
      throw std::runtime_error(error.message);
    }
    return *variant;
  }

  // Of the pipeline as `info` now describes it.
  const dovetail_pipeline& translated() { return *variant_of(kept.emplace_back(create(info))).pipeline; }

  static std::string code_of(const dovetail_pipeline& pipeline) {
    std::string code;
    for (const dovetail_shader& shader : std::span(pipeline.shaders, pipeline.shader_count)) {
      code.append(static_cast<const char*>(shader.code), shader.size);
    }
    return code;
  }

  // The code that dovetail.h gives for the stages, in the state that `info` starts with and then `change` makes.
  template <class Change>
  std::string code_with(Change change) const {
    const dovetail_stage_desc both[] = {
        {.spirv = adapter_vertex_shader().data(), .spirv_size = bytes_of(adapter_vertex_shader()).size()},
        {.spirv = adapter_fragment_shader().data(), .spirv_size = bytes_of(adapter_fragment_shader()).size()}};
    dovetail_pipeline_desc desc{.struct_size = sizeof desc, .stages = both, .stage_count = 2};
    desc.state = {.flip_y = 0xffff, .large_points = DOVETAIL_LARGE_POINTS_EXPAND};
    change(desc.state);
    const dovetail_pipeline* pipeline = nullptr;
    dovetail_error error;
    if (dovetail_pipeline_create(&desc, &pipeline, &error) != DOVETAIL_OK) throw std::runtime_error(error.message);
    std::string code = code_of(*pipeline);
    dovetail_pipeline_destroy(pipeline);
    return code;
  }

  dovetail_vk_device_desc device_desc{.struct_size = sizeof device_desc};
  VkObject device = adapt(dovetail_vk_create_device, &device_desc);
  std::vector<VkObject> sets;
  VkObject layout;
  std::vector<VkObject> modules;
  std::vector<VkObject> kept;
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  std::vector<VkDynamicState> dynamic_states;

  VkVertexInputBindingDescription bindings[2] = {{0, 16}, {1, 16, VK_VERTEX_INPUT_RATE_INSTANCE}};
  VkVertexInputAttributeDescription attributes[2] = {{0, 0, VK_FORMAT_R32G32B32A32_SFLOAT},
                                                     {1, 1, VK_FORMAT_R32G32B32A32_SFLOAT}};
  VkPipelineVertexInputStateCreateInfo vertex_input{{}, nullptr, 0, 2, bindings, 2, attributes};
  VkPipelineInputAssemblyStateCreateInfo assembly{.topology = VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST};
  VkViewport viewport{0, 0, 64, 32, 0, 1};
  VkPipelineViewportStateCreateInfo viewports{.viewportCount = 1, .pViewports = &viewport};
  VkPipelineRasterizationStateCreateInfo raster{};
  VkPipelineMultisampleStateCreateInfo multisample{.rasterizationSamples = VK_SAMPLE_COUNT_4_BIT};
  VkPipelineColorBlendAttachmentState blends[2] = {{.colorWriteMask = 15}, {.colorWriteMask = 15}};
  VkPipelineColorBlendStateCreateInfo blend{.attachmentCount = 2, .pAttachments = blends};
  VkPipelineDynamicStateCreateInfo dynamic{};
  VkFormat formats[2] = {VK_FORMAT_R8G8B8A8_UNORM, VK_FORMAT_R8G8B8A8_UNORM};
  VkPipelineRenderingCreateInfo rendering{VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO, nullptr, 0, 2, formats};
  VkGraphicsPipelineCreateInfo info{.pNext = &rendering,
                                    .pVertexInputState = &vertex_input,
                                    .pInputAssemblyState = &assembly,
                                    .pViewportState = &viewports,
                                    .pRasterizationState = &raster,
                                    .pMultisampleState = &multisample,
                                    .pColorBlendState = &blend,
                                    .pDynamicState = &dynamic};
  dovetail_vk_state set{.struct_size = sizeof set, .viewports = &viewport, .viewport_count = 1};
};

}  // namespace dovetail::test
