// Pipelines of the returned SPIR-V. Their state is what D3D12 would have: whatever the shaders now do is taken out.
#include <algorithm>
#include <deque>
#include <optional>
#include <span>
#include <stdexcept>
#include <utility>

#include "tests/piglit/judge.h"
#include "tests/piglit/way_back.h"

namespace judge {
namespace {

// The VkFormat that reads memory as a DXGI_FORMAT does: one that Dovetail fetches as it is.
VkFormat format_fetched_as(uint32_t dxgi_format) {
  for (const char* number : {"UNORM", "SNORM", "UINT", "SINT", "SFLOAT"}) {
    for (const char* components : {"R8", "R8G8", "R8G8B8A8", "B8G8R8A8", "R16", "R16G16", "R16G16B16A16", "R32",
                                   "R32G32", "R32G32B32", "R32G32B32A32"}) {
      const uint32_t format = dovetail_find_vertex_format((std::string(components) + "_" + number).c_str());
      if (format != 0 && dovetail_vertex_fetch_format(format) == dxgi_format) return static_cast<VkFormat>(format);
    }
  }
  for (const VkFormat format :
       {VK_FORMAT_A2B10G10R10_UNORM_PACK32, VK_FORMAT_A2B10G10R10_UINT_PACK32, VK_FORMAT_B10G11R11_UFLOAT_PACK32}) {
    if (dovetail_vertex_fetch_format(format) == dxgi_format) return format;
  }
  throw std::runtime_error("the judge lacks DXGI format " + std::to_string(dxgi_format));
}

// Copies of the application's structures, for us to change.
class Substitute {
 public:
  Substitute(const dovetail_vk_variant& variant, const OutputState& state)
      : variant_(variant), returned_(return_to_spirv(*variant.pipeline, state)) {
    for (const ReturnedStage& each : returned_.stages) {
      const VkShaderModuleCreateInfo& code = code_.emplace_back(VkShaderModuleCreateInfo{
          VK_STRUCTURE_TYPE_SHADER_MODULE_CREATE_INFO, nullptr, 0, each.spirv.size() * 4, each.spirv.data()});
      stages_.push_back(
          {VK_STRUCTURE_TYPE_PIPELINE_SHADER_STAGE_CREATE_INFO, &code, 0, each.stage, VK_NULL_HANDLE, "main"});
    }
  }

  void apply(VkComputePipelineCreateInfo& info) const { info.stage = stages_[0]; }

  void apply(VkGraphicsPipelineCreateInfo& info) {
    place_attributes(*info.pVertexInputState);
    info.pVertexInputState = &vertex_input_;
    info.pStages = stages_.data();
    info.stageCount = stages_.size();
    take_out_chain(info.pTessellationState, tessellation_);  // The domain's origin.
    take_out_chain(info.pViewportState, viewports_);         // The depth range.
    change_rasterisation(*info.pRasterizationState);
    info.pRasterizationState = &rasterisation_;
    if (info.pMultisampleState != nullptr) {
      multisample_ = *std::exchange(info.pMultisampleState, &multisample_);
      multisample_.sampleShadingEnable = multisample_.alphaToOneEnable = VK_FALSE;
    }
  }

 private:
  template <class Info>
  static void take_out_chain(const Info*& pointer, Info& copy) {
    if (pointer == nullptr) return;
    copy = *std::exchange(pointer, &copy);
    copy.pNext = nullptr;
  }

  void place_attributes(const VkPipelineVertexInputStateCreateInfo& given) {
    for (const dovetail_input_element& element :
         std::span(variant_.input_elements, variant_.pipeline->input_element_count)) {
      attributes_.push_back({returned_.locations.at(element.semantic_index), element.input_slot,
                             format_fetched_as(element.format), element.byte_offset});
    }
    vertex_input_ = given;
    vertex_input_.vertexAttributeDescriptionCount = attributes_.size();
    vertex_input_.pVertexAttributeDescriptions = attributes_.data();
  }

  // Of the chain, only depth clipping, the lines' mode and the stream stay. The first vertex provokes.
  void change_rasterisation(const VkPipelineRasterizationStateCreateInfo& given) {
    rasterisation_ = given;
    rasterisation_.pNext = nullptr;
    for (const auto* link = static_cast<const VkBaseInStructure*>(given.pNext); link != nullptr; link = link->pNext) {
      keep_if(link, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_DEPTH_CLIP_STATE_CREATE_INFO_EXT, clipping_);
      keep_if(link, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT, lines_);
      keep_if(link, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT, stream_);
    }
    const dovetail_pipeline& pipeline = *variant_.pipeline;
    if (pipeline.rasterization_off != 0) rasterisation_.rasterizerDiscardEnable = VK_TRUE;
    if (given.polygonMode == VK_POLYGON_MODE_POINT || pipeline.points_expanded != 0)
      rasterisation_.polygonMode = VK_POLYGON_MODE_FILL;
    if (pipeline.points_expanded == 0) return;
    rasterisation_.cullMode = VK_CULL_MODE_NONE;
    rasterisation_.depthBiasEnable = VK_FALSE;
  }

  template <class Info>
  void keep_if(const VkBaseInStructure* link, VkStructureType type, Info& copy) {
    if (link->sType != type) return;
    copy = *reinterpret_cast<const Info*>(link);
    copy.pNext = std::exchange(rasterisation_.pNext, &copy);
  }

  const dovetail_vk_variant& variant_;
  ReturnedPipeline returned_;
  std::deque<VkShaderModuleCreateInfo> code_;
  std::vector<VkPipelineShaderStageCreateInfo> stages_;
  std::vector<VkVertexInputAttributeDescription> attributes_;
  VkPipelineVertexInputStateCreateInfo vertex_input_{};
  VkPipelineTessellationStateCreateInfo tessellation_{};
  VkPipelineViewportStateCreateInfo viewports_{};
  VkPipelineRasterizationStateCreateInfo rasterisation_{};
  VkPipelineRasterizationDepthClipStateCreateInfoEXT clipping_{};
  VkPipelineRasterizationLineStateCreateInfoEXT lines_{};
  VkPipelineRasterizationStateStreamCreateInfoEXT stream_{};
  VkPipelineMultisampleStateCreateInfo multisample_{};
};

bool blends_two_sources(const VkGraphicsPipelineCreateInfo& info) {
  const VkPipelineColorBlendStateCreateInfo* blend = info.pColorBlendState;
  if (blend == nullptr || blend->attachmentCount == 0 || blend->pAttachments->blendEnable == VK_FALSE) return false;
  const VkPipelineColorBlendAttachmentState& first = *blend->pAttachments;
  return std::max({first.srcColorBlendFactor, first.dstColorBlendFactor, first.srcAlphaBlendFactor,
                   first.dstAlphaBlendFactor}) >= VK_BLEND_FACTOR_SRC1_COLOR;
}

OutputState output_state_of(const VkComputePipelineCreateInfo& /*info*/) { return {}; }

OutputState output_state_of(const VkGraphicsPipelineCreateInfo& info) {
  const VkPipelineMultisampleStateCreateInfo* multisample = info.pMultisampleState;
  return {blends_two_sources(info),
          multisample != nullptr ? static_cast<uint32_t>(multisample->rasterizationSamples) : 1};
}

template <class Info, class Adapt, class Create>
VkResult create_pipelines(std::span<const Info> infos, VkPipeline* pipelines, Adapt adapter_function, Create create) {
  for (Info info : infos) {
    Known facts = adapt(adapter_function, nullptr, &info);
    facts.layout = info.layout;
    std::optional<Substitute> substitute;
    const dovetail_vk_variant* variant = nullptr;
    if (facts.object &&
        dovetail_vk_get_variant(facts.object.get(), nullptr, nullptr, &variant, nullptr) == DOVETAIL_OK) {
      try {
        substitute.emplace(*variant, output_state_of(info)).apply(info);
        facts.runtime_words = variant->pipeline->runtime_data_words;
      } catch (const std::exception& error) {
        facts.problem = error.what();
      }
    }
    if (const VkResult result = create(info, pipelines); result != VK_SUCCESS) return result;
    remember(*pipelines++, facts);
  }
  return VK_SUCCESS;
}

}  // namespace

// NOLINTBEGIN(readability-identifier-naming)

VkResult CreateGraphicsPipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                 const VkGraphicsPipelineCreateInfo* infos, const VkAllocationCallbacks* allocator,
                                 VkPipeline* pipelines) {
  return create_pipelines(std::span(infos, count), pipelines, dovetail_vk_create_graphics_pipeline,
                          [&](const auto& info, VkPipeline* made) {
                            return lavapipe.CreateGraphicsPipelines(device, cache, 1, &info, allocator, made);
                          });
}

VkResult CreateComputePipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                const VkComputePipelineCreateInfo* infos, const VkAllocationCallbacks* allocator,
                                VkPipeline* pipelines) {
  return create_pipelines(std::span(infos, count), pipelines, dovetail_vk_create_compute_pipeline,
                          [&](const auto& info, VkPipeline* made) {
                            return lavapipe.CreateComputePipelines(device, cache, 1, &info, allocator, made);
                          });
}

// NOLINTEND(readability-identifier-naming)

}  // namespace judge
