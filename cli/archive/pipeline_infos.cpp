// The create-infos of pipelines. Only what the adapter reads is filled in.
#include "adapter/newer_vulkan.h"
#include "cli/archive/create_infos.h"

namespace dovetail::cli {
namespace {

VkSpecializationInfo read_specialization(Record& record, const Node& node) {
  const std::span<const char> data = record.decode_base64(node.at("data"), word_at(node, "dataSize"));
  VkSpecializationInfo info{.dataSize = data.size(), .pData = data.data()};
  record.read_list(node, "mapEntries", info.mapEntryCount, info.pMapEntries, [](const Node& each) {
    return VkSpecializationMapEntry{word_at(each, "constantID"), word_at(each, "offset"), word_at(each, "size")};
  });
  return info;
}

VkPipelineShaderStageCreateInfo read_shader_stage(Record& record, const Node& node) {
  VkPipelineShaderStageCreateInfo info{.pNext = record.chain_of(node),
                                       .flags = word_at(node, "flags"),
                                       .stage = enum_at<VkShaderStageFlagBits>(node, "stage"),
                                       .module = record.handle_at<VkShaderModule>(node.at("module"), Tag::ShaderModule),
                                       .pName = node.at("name").get_ref<const std::string&>().c_str()};
  record.read_optional(node, "specializationInfo", info.pSpecializationInfo, read_specialization);
  return info;
}

VkPipelineVertexInputStateCreateInfo read_vertex_input(Record& record, const Node& node) {
  VkPipelineVertexInputStateCreateInfo info{.pNext = record.chain_of(node)};
  record.read_list(node, "bindings", info.vertexBindingDescriptionCount, info.pVertexBindingDescriptions,
                   [](const Node& each) {
                     return VkVertexInputBindingDescription{word_at(each, "binding"), word_at(each, "stride"),
                                                            enum_at<VkVertexInputRate>(each, "inputRate")};
                   });
  record.read_list(node, "attributes", info.vertexAttributeDescriptionCount, info.pVertexAttributeDescriptions,
                   [](const Node& each) {
                     return VkVertexInputAttributeDescription{word_at(each, "location"), word_at(each, "binding"),
                                                              enum_at<VkFormat>(each, "format"),
                                                              word_at(each, "offset")};
                   });
  return info;
}

VkPipelineInputAssemblyStateCreateInfo read_input_assembly(Record& /*record*/, const Node& node) {
  return {.topology = enum_at<VkPrimitiveTopology>(node, "topology"),
          .primitiveRestartEnable = word_at(node, "primitiveRestartEnable")};
}

VkPipelineTessellationStateCreateInfo read_tessellation(Record& record, const Node& node) {
  return {.pNext = record.chain_of(node), .patchControlPoints = word_at(node, "patchControlPoints")};
}

VkPipelineViewportStateCreateInfo read_viewports(Record& record, const Node& node) {
  VkPipelineViewportStateCreateInfo info{.pNext = record.chain_of(node)};
  record.read_list(node, "viewports", info.viewportCount, info.pViewports, [](const Node& each) {
    return VkViewport{float_at(each, "x"),      float_at(each, "y"),        float_at(each, "width"),
                      float_at(each, "height"), float_at(each, "minDepth"), float_at(each, "maxDepth")};
  });
  return info;
}

VkPipelineRasterizationStateCreateInfo read_rasterization(Record& record, const Node& node) {
  return {.pNext = record.chain_of(node),
          .rasterizerDiscardEnable = word_at(node, "rasterizerDiscardEnable"),
          .polygonMode = enum_at<VkPolygonMode>(node, "polygonMode"),
          .cullMode = word_at(node, "cullMode"),
          .frontFace = enum_at<VkFrontFace>(node, "frontFace"),
          .depthBiasEnable = word_at(node, "depthBiasEnable"),
          .depthBiasConstantFactor = float_at(node, "depthBiasConstantFactor"),
          .depthBiasClamp = float_at(node, "depthBiasClamp"),
          .depthBiasSlopeFactor = float_at(node, "depthBiasSlopeFactor")};
}

VkPipelineMultisampleStateCreateInfo read_multisampling(Record& record, const Node& node) {
  return {.pNext = record.chain_of(node),
          .rasterizationSamples = enum_at<VkSampleCountFlagBits>(node, "rasterizationSamples"),
          .sampleShadingEnable = word_at(node, "sampleShadingEnable"),
          .minSampleShading = float_at(node, "minSampleShading"),
          .alphaToCoverageEnable = word_at(node, "alphaToCoverageEnable"),
          .alphaToOneEnable = word_at(node, "alphaToOneEnable")};
}

VkPipelineColorBlendStateCreateInfo read_blending(Record& record, const Node& node) {
  VkPipelineColorBlendStateCreateInfo info{.pNext = record.chain_of(node)};
  record.read_list(node, "attachments", info.attachmentCount, info.pAttachments, [](const Node& each) {
    const auto factor = [&](const char* key) { return enum_at<VkBlendFactor>(each, key); };
    return VkPipelineColorBlendAttachmentState{word_at(each, "blendEnable"),
                                               factor("srcColorBlendFactor"),
                                               factor("dstColorBlendFactor"),
                                               enum_at<VkBlendOp>(each, "colorBlendOp"),
                                               factor("srcAlphaBlendFactor"),
                                               factor("dstAlphaBlendFactor"),
                                               enum_at<VkBlendOp>(each, "alphaBlendOp"),
                                               word_at(each, "colorWriteMask")};
  });
  return info;
}

VkPipelineDynamicStateCreateInfo read_dynamic_state(Record& record, const Node& node) {
  VkPipelineDynamicStateCreateInfo info{};
  record.read_list(node, "dynamicState", info.dynamicStateCount, info.pDynamicStates, enum_of<VkDynamicState>);
  return info;
}

// What every kind of pipeline has. Older archives kept the flag that forbids compiling, which Fossilize now clears.
template <class Info>
Info start_info(Record& record, const Node& node) {
  Info info{};
  info.pNext = record.chain_of(node);
  info.flags =
      word_at(node, "flags") & ~VkPipelineCreateFlags{VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT};
  info.layout = record.handle_at<VkPipelineLayout>(node.at("layout"), Tag::PipelineLayout);
  return info;
}

bool is_library(const Node& node) {
  uint64_t flags = word_at(node, "flags");
  for (const Node& link : list_at(node, "pNext")) {
    if (word_at(link, "sType") == adapter::kCreateFlags2Type) flags = link.at("flags").get<uint64_t>();
  }
  return (flags & VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) != 0;
}

RecordedPipeline create_graphics_pipeline(const AdapterDevice& device, Record& record) {
  const Node& node = record.in("graphicsPipelines");
  auto info = start_info<VkGraphicsPipelineCreateInfo>(record, node);
  record.read_list(node, "stages", info.stageCount, info.pStages,
                   [&](const Node& each) { return read_shader_stage(record, each); });
  record.read_optional(node, "vertexInputState", info.pVertexInputState, read_vertex_input);
  record.read_optional(node, "inputAssemblyState", info.pInputAssemblyState, read_input_assembly);
  record.read_optional(node, "tessellationState", info.pTessellationState, read_tessellation);
  record.read_optional(node, "viewportState", info.pViewportState, read_viewports);
  record.read_optional(node, "rasterizationState", info.pRasterizationState, read_rasterization);
  record.read_optional(node, "multisampleState", info.pMultisampleState, read_multisampling);
  record.read_optional(node, "colorBlendState", info.pColorBlendState, read_blending);
  record.read_optional(node, "dynamicState", info.pDynamicState, read_dynamic_state);
  info.renderPass = record.handle_at<VkRenderPass>(node.at("renderPass"), Tag::RenderPass);
  info.subpass = word_at(node, "subpass");
  return {device.create(dovetail_vk_create_graphics_pipeline, device.cache, &info), is_library(node)};
}

RecordedPipeline create_compute_pipeline(const AdapterDevice& device, Record& record) {
  const Node& node = record.in("computePipelines");
  auto info = start_info<VkComputePipelineCreateInfo>(record, node);
  info.stage = read_shader_stage(record, node.at("stage"));
  return {device.create(dovetail_vk_create_compute_pipeline, device.cache, &info)};
}

VkPipelineLibraryCreateInfoKHR read_ray_libraries(Record& record, const Node& node) {
  VkPipelineLibraryCreateInfoKHR info{};
  record.read_list(node, "libraries", info.libraryCount, info.pLibraries,
                   [&](const Node& hash) { return record.handle_at<VkPipeline>(hash, Tag::RayTracingPipeline); });
  return info;
}

VkRayTracingPipelineInterfaceCreateInfoKHR read_ray_interface(Record& /*record*/, const Node& node) {
  return {.maxPipelineRayPayloadSize = word_at(node, "maxPipelineRayPayloadSize"),
          .maxPipelineRayHitAttributeSize = word_at(node, "maxPipelineRayHitAttributeSize")};
}

RecordedPipeline create_ray_tracing_pipeline(const AdapterDevice& device, Record& record) {
  const Node& node = record.in("raytracingPipelines");
  auto info = start_info<VkRayTracingPipelineCreateInfoKHR>(record, node);
  record.read_list(node, "stages", info.stageCount, info.pStages,
                   [&](const Node& each) { return read_shader_stage(record, each); });
  record.read_list(node, "groups", info.groupCount, info.pGroups, [](const Node& each) {
    return VkRayTracingShaderGroupCreateInfoKHR{.type = enum_at<VkRayTracingShaderGroupTypeKHR>(each, "type"),
                                                .generalShader = word_at(each, "generalShader"),
                                                .closestHitShader = word_at(each, "closestHitShader"),
                                                .anyHitShader = word_at(each, "anyHitShader"),
                                                .intersectionShader = word_at(each, "intersectionShader")};
  });
  info.maxPipelineRayRecursionDepth = word_at(node, "maxPipelineRayRecursionDepth");
  record.read_optional(node, "libraryInfo", info.pLibraryInfo, read_ray_libraries);
  record.read_optional(node, "libraryInterface", info.pLibraryInterface, read_ray_interface);
  return {device.create(dovetail_vk_create_ray_tracing_pipeline, device.cache, &info)};
}

}  // namespace

RecordedPipeline create_pipeline_from(const AdapterDevice& device, Record& record) {
  switch (record.name().tag) {
    case Tag::GraphicsPipeline: return create_graphics_pipeline(device, record);
    case Tag::ComputePipeline: return create_compute_pipeline(device, record);
    default: return create_ray_tracing_pipeline(device, record);
  }
}

}  // namespace dovetail::cli
