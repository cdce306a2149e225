// Draws the scene in Vulkan. The SPIR-V gets the pipeline state that the options describe. SPIR-V made from DXIL gets
// only what D3D12 has, since the translator must have put the rest into the shaders.
#include <algorithm>

#include "tests/d3dcheck/linkage.h"
#include "tests/d3dcheck/vulkan_device.h"

namespace d3dcheck {
namespace {

constexpr VkRect2D kArea{{}, {kTargetSize, kTargetSize}};

template <typename T>
uint32_t count_of(const std::vector<T>& items) {
  return static_cast<uint32_t>(items.size());
}

struct Attachments {
  std::vector<VkAttachmentDescription> descriptions;
  std::vector<VkImageView> views;
  std::vector<VkClearValue> clears;

  std::vector<VkAttachmentReference> add(const VulkanRun& run, Kind kind) {
    std::vector<VkAttachmentReference> references;
    for (const size_t index : run.scene.all(kind)) {
      const Resource& resource = run.scene.resources[index];
      const auto load = kind == Kind::InputAttachment ? VK_ATTACHMENT_LOAD_OP_LOAD : VK_ATTACHMENT_LOAD_OP_CLEAR;
      references.push_back({count_of(views), kLayout});
      descriptions.push_back({0, static_cast<VkFormat>(resource.image.format->vulkan),
                              static_cast<VkSampleCountFlagBits>(resource.samples), load, VK_ATTACHMENT_STORE_OP_STORE,
                              load, VK_ATTACHMENT_STORE_OP_STORE, kLayout, kLayout});
      views.push_back(run.vulkan.view(resource, run.resources[index].image, resource.image));
      std::ranges::fill(clears.emplace_back().color.uint32, resource.words[0]);
    }
    return references;
  }
};

VkRenderPass begin_render_pass(const VulkanRun& run) {
  Attachments attachments;
  const auto inputs = attachments.add(run, Kind::InputAttachment);
  const auto colours = attachments.add(run, Kind::ColourTarget);
  const auto depth = attachments.add(run, Kind::DepthTarget);
  const VkSubpassDescription subpass{.inputAttachmentCount = count_of(inputs),
                                     .pInputAttachments = inputs.data(),
                                     .colorAttachmentCount = count_of(colours),
                                     .pColorAttachments = colours.data(),
                                     .pDepthStencilAttachment = depth.empty() ? nullptr : depth.data()};
  const uint32_t view_mask = run.from_dxil ? 0 : run.scene.options.view_mask;
  const VkRenderPassMultiviewCreateInfo views{VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO, nullptr, 1,
                                              &view_mask};
  const VkRenderPassCreateInfo info{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_CREATE_INFO,
                                    .pNext = view_mask != 0 ? &views : nullptr,
                                    .attachmentCount = count_of(attachments.views),
                                    .pAttachments = attachments.descriptions.data(),
                                    .subpassCount = 1,
                                    .pSubpasses = &subpass};
  VkRenderPassBeginInfo begin{.sType = VK_STRUCTURE_TYPE_RENDER_PASS_BEGIN_INFO,
                              .renderArea = kArea,
                              .clearValueCount = count_of(attachments.clears),
                              .pClearValues = attachments.clears.data()};
  VK_CHECK(vkCreateRenderPass(run.vulkan.device, &info, nullptr, &begin.renderPass));
  const VkFramebufferCreateInfo framebuffer{.sType = VK_STRUCTURE_TYPE_FRAMEBUFFER_CREATE_INFO,
                                            .renderPass = begin.renderPass,
                                            .attachmentCount = count_of(attachments.views),
                                            .pAttachments = attachments.views.data(),
                                            .width = kTargetSize,
                                            .height = kTargetSize,
                                            .layers = view_mask != 0 ? 1 : run.scene.options.layers};
  VK_CHECK(vkCreateFramebuffer(run.vulkan.device, &framebuffer, nullptr, &begin.framebuffer));
  vkCmdBeginRenderPass(run.vulkan.commands, &begin, VK_SUBPASS_CONTENTS_INLINE);
  return begin.renderPass;
}

struct VertexInput {
  std::vector<VkVertexInputBindingDescription> bindings;
  std::vector<VkVertexInputAttributeDescription> attributes;
  VkPipelineVertexInputStateCreateInfo info{};

  explicit VertexInput(const VulkanRun& run) {
    for (const size_t index : run.scene.all(Kind::Vertices)) {
      const uint32_t location = run.scene.resources[index].place.second;
      const Format& format = *run.scene.resources[index].image.format;
      const bool instanced = location >= kFirstInstancedLocation;
      bindings.push_back(
          {location, kVertexStride, instanced ? VK_VERTEX_INPUT_RATE_INSTANCE : VK_VERTEX_INPUT_RATE_VERTEX});
      attributes.push_back({location, location,
                            static_cast<VkFormat>(run.from_dxil ? format.vulkan_fetch : format.vulkan),
                            run.scene.options.vertex_format(location).offset});
    }
    if (run.from_dxil && !run.scene.options.input_elements.empty()) fetch_elements(run.scene.options);
    info = {VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_STATE_CREATE_INFO,
            nullptr,
            0,
            count_of(bindings),
            bindings.data(),
            count_of(attributes),
            attributes.data()};
  }

  void fetch_elements(const Options& options) {
    attributes.clear();
    for (const InputElement& element : options.input_elements) {
      attributes.push_back({input_row(options.dxil[Vertex], element.index), element.location(),
                            static_cast<VkFormat>(vulkan_equal_of(element.dxgi_format)), element.offset});
    }
  }
};

// A negative height makes +Y point up, as in D3D12, so it is the viewport that needs no flip.
std::vector<VkViewport> make_viewports(const VulkanRun& run) {
  std::vector<VkViewport> viewports;
  for (const auto& [x, y, width, height] : run.scene.viewports) {
    const auto flips = [&](uint32_t mask) { return !run.from_dxil && (mask >> viewports.size() & 1) != 0; };
    const bool flip_y = flips(run.scene.options.flip_y), flip_z = flips(run.scene.options.flip_z);
    viewports.push_back(
        {x, flip_y ? y : y + height, width, flip_y ? height : -height, flip_z ? 1.0F : 0.0F, flip_z ? 0.0F : 1.0F});
  }
  return viewports;
}

VkBool32 if_set(bool wanted) { return wanted ? VK_TRUE : VK_FALSE; }

struct Rasterization {
  VkPipelineRasterizationStateStreamCreateInfoEXT stream{
      VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT};
  VkPipelineRasterizationProvokingVertexStateCreateInfoEXT provoking{
      VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT, &stream};
  VkPipelineRasterizationStateCreateInfo info{.sType = VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_CREATE_INFO,
                                              .pNext = &provoking,
                                              .frontFace = VK_FRONT_FACE_COUNTER_CLOCKWISE,
                                              .lineWidth = 1};

  explicit Rasterization(const VulkanRun& run) {
    const Options& options = run.scene.options;
    info.rasterizerDiscardEnable = if_set(options.rasterizer_discard);
    if (run.from_dxil) return;
    stream.rasterizationStream = options.rasterized_stream;
    if (options.last_provoking) provoking.provokingVertexMode = VK_PROVOKING_VERTEX_MODE_LAST_VERTEX_EXT;
    if (options.point_polygon_mode) info.polygonMode = VK_POLYGON_MODE_POINT;
    info.cullMode = options.cull_mode;
    if (options.depth_bias.empty()) return;
    info.depthBiasEnable = VK_TRUE;
    info.depthBiasConstantFactor = options.depth_bias[0];
    info.depthBiasClamp = options.depth_bias[1];
    info.depthBiasSlopeFactor = options.depth_bias[2];
  }
};

std::vector<VkPipelineColorBlendAttachmentState> make_blends(const Options& options) {
  std::vector<VkPipelineColorBlendAttachmentState> blends;
  for (uint32_t target = 0; target < options.targets.size(); ++target)
    blends.push_back({.blendEnable = options.dual_source ? VK_TRUE : VK_FALSE,
                      .srcColorBlendFactor = VK_BLEND_FACTOR_SRC1_COLOR,
                      .srcAlphaBlendFactor = VK_BLEND_FACTOR_SRC1_ALPHA,
                      .colorWriteMask = options.colour_mask(target)});
  return blends;
}

VkPipelineDepthStencilStateCreateInfo make_depth_stencil(const Options& options) {
  const VkStencilOpState replace{
      .passOp = VK_STENCIL_OP_REPLACE, .compareOp = VK_COMPARE_OP_ALWAYS, .writeMask = 0xff, .reference = 1};
  return {.sType = VK_STRUCTURE_TYPE_PIPELINE_DEPTH_STENCIL_STATE_CREATE_INFO,
          .depthTestEnable = options.depth ? VK_TRUE : VK_FALSE,
          .depthWriteEnable = VK_TRUE,
          .depthCompareOp = VK_COMPARE_OP_LESS,
          .stencilTestEnable = options.stencil ? VK_TRUE : VK_FALSE,
          .front = replace,
          .back = replace};
}

}  // namespace

VkPipeline VulkanRun::graphics_pipeline(VkRenderPass pass) const {
  constexpr VkPrimitiveTopology kTopologies[] = {VK_PRIMITIVE_TOPOLOGY_POINT_LIST,
                                                 VK_PRIMITIVE_TOPOLOGY_LINE_LIST,
                                                 VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST,
                                                 VK_PRIMITIVE_TOPOLOGY_PATCH_LIST,
                                                 VK_PRIMITIVE_TOPOLOGY_LINE_LIST_WITH_ADJACENCY,
                                                 VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST_WITH_ADJACENCY};
  const Options& options = scene.options;
  const auto if_original = [&](bool wanted) { return wanted && !from_dxil ? VK_TRUE : VK_FALSE; };
  const Specialization constants(*this);
  std::vector<VkPipelineShaderStageCreateInfo> stages;
  for (const Stage index : {Vertex, TessCtrl, TessEval, Geometry, Task, Mesh, Fragment})
    if (!spirv[index].empty()) stages.push_back(stage(index, &constants.info));

  const VertexInput vertices(*this);
  const auto strip =
      scene.topology == Topology::Lines ? VK_PRIMITIVE_TOPOLOGY_LINE_STRIP : VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP;
  const VkPipelineInputAssemblyStateCreateInfo assembly{
      VK_STRUCTURE_TYPE_PIPELINE_INPUT_ASSEMBLY_STATE_CREATE_INFO, nullptr, 0,
      options.draws_strips() ? strip : kTopologies[static_cast<size_t>(scene.topology)]};
  const VkPipelineTessellationDomainOriginStateCreateInfo origin{
      VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO, nullptr,
      static_cast<VkTessellationDomainOrigin>(if_original(options.lower_left))};
  const VkPipelineTessellationStateCreateInfo patches{VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_STATE_CREATE_INFO,
                                                      &origin, 0, options.patch_size};
  const VkPipelineViewportDepthClipControlCreateInfoEXT depth_range{
      VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT, nullptr,
      if_original(options.minus_one_to_one)};
  const std::vector<VkViewport> viewports = make_viewports(*this);
  const std::vector<VkRect2D> scissors(viewports.size(), kArea);
  const VkPipelineViewportStateCreateInfo views{VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_STATE_CREATE_INFO,
                                                &depth_range,
                                                0,
                                                count_of(viewports),
                                                viewports.data(),
                                                count_of(scissors),
                                                scissors.data()};
  const Rasterization raster(*this);
  const VkPipelineMultisampleStateCreateInfo samples{
      VK_STRUCTURE_TYPE_PIPELINE_MULTISAMPLE_STATE_CREATE_INFO,
      nullptr,
      0,
      static_cast<VkSampleCountFlagBits>(options.samples),
      if_original(options.sample_shading),
      1,
      nullptr,
      if_set(options.alpha_to_coverage && !(from_dxil && writes_coverage(options.dxil[Fragment]))),
      if_original(options.alpha_to_one)};
  const VkPipelineDepthStencilStateCreateInfo depth_stencil = make_depth_stencil(options);
  const auto blends = make_blends(options);
  const VkPipelineColorBlendStateCreateInfo blend{.sType = VK_STRUCTURE_TYPE_PIPELINE_COLOR_BLEND_STATE_CREATE_INFO,
                                                  .attachmentCount = count_of(blends),
                                                  .pAttachments = blends.data()};
  const VkGraphicsPipelineCreateInfo info{VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_CREATE_INFO,
                                          nullptr,
                                          0,
                                          count_of(stages),
                                          stages.data(),
                                          &vertices.info,
                                          &assembly,
                                          &patches,
                                          &views,
                                          &raster.info,
                                          &samples,
                                          &depth_stencil,
                                          &blend,
                                          nullptr,
                                          layout,
                                          pass};
  VkPipeline pipeline = VK_NULL_HANDLE;
  VK_CHECK(vkCreateGraphicsPipelines(vulkan.device, {}, 1, &info, nullptr, &pipeline));
  return pipeline;
}

void VulkanRun::record_draws() {
  const Options& options = scene.options;
  for (VkDescriptorSet set : sets) {
    vkCmdBindDescriptorSets(vulkan.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, layout, 0, 1, &set, 0, nullptr);
    if (options.has(Mesh)) {
      VK_EXTENSION(vulkan, vkCmdDrawMeshTasksEXT)(vulkan.commands, kGroups, 1, 1);
    } else if (options.indexed) {
      vkCmdDrawIndexed(vulkan.commands, scene.vertices, kInstances, 0, static_cast<int32_t>(options.first_vertex),
                       options.first_instance);
    } else {
      const std::vector<VkDrawIndirectCommand> draws(
          from_dxil ? 1 : options.draws, {scene.vertices, kInstances, options.first_vertex, options.first_instance});
      const Buffer arguments = vulkan.buffer(draws.data(), draws.size() * sizeof draws[0]);
      vkCmdDrawIndirect(vulkan.commands, arguments.handle, 0, count_of(draws), sizeof draws[0]);
    }
  }
}

void VulkanRun::draw() {
  const VkDeviceSize start = 0;
  for (size_t index = 0; index < resources.size(); ++index) {
    const Kind kind = scene.resources[index].kind;
    const uint32_t number = scene.resources[index].place.second;
    const VkBuffer* buffer = &resources[index].buffer.handle;
    if (kind == Kind::Vertices) vkCmdBindVertexBuffers(vulkan.commands, number, 1, buffer, &start);
    if (kind == Kind::Indices) vkCmdBindIndexBuffer(vulkan.commands, *buffer, 0, VK_INDEX_TYPE_UINT32);
    if (kind == Kind::Capture)
      VK_EXTENSION(vulkan, vkCmdBindTransformFeedbackBuffersEXT)(vulkan.commands, number, 1, buffer, &start, nullptr);
  }
  VkRenderPass pass = begin_render_pass(*this);
  vkCmdBindPipeline(vulkan.commands, VK_PIPELINE_BIND_POINT_GRAPHICS, graphics_pipeline(pass));
  const bool captures = !scene.options.stream_strides.empty();
  if (captures) VK_EXTENSION(vulkan, vkCmdBeginTransformFeedbackEXT)(vulkan.commands, 0, 0, nullptr, nullptr);
  record_draws();
  if (captures) VK_EXTENSION(vulkan, vkCmdEndTransformFeedbackEXT)(vulkan.commands, 0, 0, nullptr, nullptr);
  vkCmdEndRenderPass(vulkan.commands);
}

}  // namespace d3dcheck
