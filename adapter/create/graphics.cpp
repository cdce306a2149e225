// VkGraphicsPipelineCreateInfo. Vulkan ignores the pointers of the parts that a pipeline does not give or need, and of
// state that is dynamic. They may dangle, so each is read only under the condition that makes it valid.
#include <numeric>

#include "adapter/chain.h"
#include "adapter/newer_vulkan.h"
#include "adapter/pipeline.h"
#include "adapter/stages.h"

namespace dovetail::adapter {
namespace {

constexpr uint8_t kAllComponents = 0xf;

constexpr auto kGuessedViewports = [] {
  std::array<VkViewport, DOVETAIL_VK_MAX_VIEWPORTS> viewports{};
  viewports.fill({0, 0, 1, 1, 0, 1});
  return viewports;
}();

class GraphicsReader {
 public:
  GraphicsReader(const VkGraphicsPipelineCreateInfo& info, PipelineObject& pipeline)
      : info_(info), device_(*pipeline.device), pipeline_(pipeline), state_(pipeline.state), values_(state_.values) {}

  void read() {
    const auto* linked =
        find_in<VkPipelineLibraryCreateInfoKHR>(info_.pNext, VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR);
    std::span<const VkPipeline> libraries;
    if (linked != nullptr) libraries = array_of(linked->pLibraries, linked->libraryCount, "pLibraries");
    const Parts own = own_parts(!libraries.empty());
    Parts all = own;
    for (const auto& handle : libraries) all |= device_.find<PipelineObject>(handle).parts;
    if (info_.layout != VK_NULL_HANDLE && (all & (kPreRasterisation | kFragmentShader)) != 0) {
      pipeline_.layout = &pipeline_.keep(device_.find<PipelineLayout>(info_.layout));
    }
    for (const auto& handle : libraries) take_library(device_.find<PipelineObject>(handle));
    if (const auto* dynamic = own != 0 ? info_.pDynamicState : nullptr) {
      state_.make_dynamic(array_of(dynamic->pDynamicStates, dynamic->dynamicStateCount, "pDynamicStates"), own);
    }
    pipeline_.parts |= own;

    if ((own & kPreRasterisation) != 0) read_pre_rasterisation();
    if ((own & kVertexInput) != 0 && (pipeline_.stage_mask & DOVETAIL_STAGE_MESH) == 0) read_vertex_input();
    if (state_.discards) return;
    if ((own & kFragmentShader) != 0) read_stages(DOVETAIL_STAGE_FRAGMENT);
    if ((own & (kFragmentShader | kFragmentOutput)) != 0) read_multisampling();
    if ((own & kFragmentOutput) != 0) read_colour_outputs();
  }

 private:
  Parts own_parts(bool links) const {
    const auto* given = find_in<VkGraphicsPipelineLibraryCreateInfoEXT>(
        info_.pNext, VK_STRUCTURE_TYPE_GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT);
    if (given != nullptr) return given->flags & kAllParts;
    return links || pipeline_.has_flag(VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) ? 0 : kAllParts;
  }

  void take_library(const PipelineObject& library) {
    if (!library.has_flag(VK_PIPELINE_CREATE_LIBRARY_BIT_KHR) || library.ray_tracing != nullptr ||
        (library.parts & pipeline_.parts) != 0) {
      fail(DOVETAIL_ERROR_INVALID, "`pLibraries` has a pipeline that is no library, or two that give the same part");
    }
    for (const dovetail_stage_desc& stage : pipeline_.keep(library).stages) pipeline_.add_stage(stage);
    state_.take_parts(library.state, library.parts);
    pipeline_.parts |= library.parts;
    pipeline_.flags |= library.flags & VK_PIPELINE_CREATE_VIEW_INDEX_FROM_DEVICE_INDEX_BIT;
    pipeline_.layout = join_layouts(device_, pipeline_, pipeline_.layout, library.layout);
  }

  void read_stages(dovetail_stage wanted) {
    for (const VkPipelineShaderStageCreateInfo& stage : array_of(info_.pStages, info_.stageCount, "pStages")) {
      if ((stage.stage & wanted) != 0) pipeline_.add_stage(describe_stage(device_, stage, pipeline_));
    }
  }

  // A structure whose state is all dynamic may be null.
  void read_pre_rasterisation() {
    read_stages(~dovetail_stage{DOVETAIL_STAGE_FRAGMENT});
    values_.view_mask = subpass_of(device_, info_, false).view_mask;
    if ((pipeline_.stage_mask & DOVETAIL_STAGE_TESS_CONTROL) != 0 && info_.pTessellationState != nullptr) {
      read_tessellation(*info_.pTessellationState);
    }
    if (info_.pRasterizationState != nullptr) read_rasterisation(*info_.pRasterizationState);
    if (!state_.discards && info_.pViewportState != nullptr) read_viewports(*info_.pViewportState);
  }

  void read_tessellation(const VkPipelineTessellationStateCreateInfo& from) {
    if (!state_.is_dynamic(VK_DYNAMIC_STATE_PATCH_CONTROL_POINTS_EXT)) {
      values_.patch_control_points = from.patchControlPoints;
    }
    if (const auto* origin = find_in<VkPipelineTessellationDomainOriginStateCreateInfo>(
            from.pNext, VK_STRUCTURE_TYPE_PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO)) {
      values_.domain_origin = origin->domainOrigin;
    }
  }

  // A value that is ignored is no guess if it might get the pipeline refused.
  template <class T>
  void set_if_static(VkDynamicState state, T& value, const T& given) const {
    if (!state_.is_dynamic(state)) value = given;
  }

  void read_rasterisation(const VkPipelineRasterizationStateCreateInfo& from) {
    check_chain(from.pNext);
    state_.discards =
        !state_.is_dynamic(VK_DYNAMIC_STATE_RASTERIZER_DISCARD_ENABLE) && from.rasterizerDiscardEnable != VK_FALSE;
    set_if_static(VK_DYNAMIC_STATE_POLYGON_MODE_EXT, values_.polygon_mode, from.polygonMode);
    set_if_static(VK_DYNAMIC_STATE_CULL_MODE, values_.cull_mode, from.cullMode);
    set_if_static(VK_DYNAMIC_STATE_FRONT_FACE, values_.front_face, from.frontFace);
    set_if_static(VK_DYNAMIC_STATE_DEPTH_BIAS_ENABLE, values_.depth_bias_enable, from.depthBiasEnable);
    values_.depth_bias_constant_factor = from.depthBiasConstantFactor;
    values_.depth_bias_clamp = from.depthBiasClamp;
    values_.depth_bias_slope_factor = from.depthBiasSlopeFactor;
    if (const auto* units = find_in<DepthBiasRepresentation>(from.pNext, kDepthBiasRepresentationType)) {
      values_.depth_bias_representation = units->representation;
    }
    if (const auto* provoking = find_in<VkPipelineRasterizationProvokingVertexStateCreateInfoEXT>(
            from.pNext, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT)) {
      set_if_static(VK_DYNAMIC_STATE_PROVOKING_VERTEX_MODE_EXT, values_.provoking_vertex,
                    provoking->provokingVertexMode);
    }
    if (const auto* stream = find_in<VkPipelineRasterizationStateStreamCreateInfoEXT>(
            from.pNext, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT)) {
      set_if_static(VK_DYNAMIC_STATE_RASTERIZATION_STREAM_EXT, values_.rasterization_stream,
                    stream->rasterizationStream);
    }
    if (const auto* lines = find_in<VkPipelineRasterizationLineStateCreateInfoEXT>(
            from.pNext, VK_STRUCTURE_TYPE_PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT)) {
      set_if_static(VK_DYNAMIC_STATE_LINE_STIPPLE_ENABLE_EXT, values_.line_stipple_enable, lines->stippledLineEnable);
    }
  }

  void read_viewports(const VkPipelineViewportStateCreateInfo& from) {
    check_chain(from.pNext);
    if (const auto* range = find_in<VkPipelineViewportDepthClipControlCreateInfoEXT>(
            from.pNext, VK_STRUCTURE_TYPE_PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT)) {
      values_.depth_negative_one_to_one = range->negativeOneToOne;
    }
    if (state_.is_dynamic(VK_DYNAMIC_STATE_VIEWPORT_WITH_COUNT)) return;
    values_.viewport_count = from.viewportCount;
    values_.viewports = state_.is_dynamic(VK_DYNAMIC_STATE_VIEWPORT)
                            ? kGuessedViewports.data()
                            : pipeline_.copy(array_of(from.pViewports, from.viewportCount, "pViewports")).data();
  }

  // A dynamic topology keeps the class of the static one, on most devices, so that is the guess.
  void read_vertex_input() {
    if (const VkPipelineInputAssemblyStateCreateInfo* assembly = info_.pInputAssemblyState) {
      values_.topology = assembly->topology;
      set_if_static(VK_DYNAMIC_STATE_PRIMITIVE_RESTART_ENABLE, values_.primitive_restart_enable,
                    assembly->primitiveRestartEnable);
    }
    if (state_.is_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_EXT)) return;
    const VkPipelineVertexInputStateCreateInfo& from = required(info_.pVertexInputState, "pVertexInputState");
    const std::span attributes = array_of(from.pVertexAttributeDescriptions, from.vertexAttributeDescriptionCount,
                                          "pVertexAttributeDescriptions");
    const std::span copied = pipeline_.make_array<VkVertexInputAttributeDescription2EXT>(attributes.size());
    std::ranges::transform(attributes, copied.begin(), [](const VkVertexInputAttributeDescription& each) {
      return VkVertexInputAttributeDescription2EXT{
          .location = each.location, .binding = each.binding, .format = each.format, .offset = each.offset};
    });
    values_.vertex_attributes = copied.data();
    values_.vertex_attribute_count = from.vertexAttributeDescriptionCount;
    read_vertex_bindings(from);
  }

  void read_vertex_bindings(const VkPipelineVertexInputStateCreateInfo& from) {
    std::span<const VkVertexInputBindingDivisorDescriptionEXT> divisors;
    if (const auto* given = find_in<VkPipelineVertexInputDivisorStateCreateInfoEXT>(
            from.pNext, VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT)) {
      divisors = array_of(given->pVertexBindingDivisors, given->vertexBindingDivisorCount, "pVertexBindingDivisors");
    }
    const std::span bindings =
        array_of(from.pVertexBindingDescriptions, from.vertexBindingDescriptionCount, "pVertexBindingDescriptions");
    if (bindings.size() > kVertexSlots) fail(DOVETAIL_ERROR_OVER_LIMIT, "D3D12 has only 32 vertex bindings");
    const std::span copied = pipeline_.make_array<VkVertexInputBindingDescription2EXT>(bindings.size());
    std::ranges::transform(bindings, copied.begin(), [&](const VkVertexInputBindingDescription& each) {
      const auto own = std::ranges::find(divisors, each.binding, &VkVertexInputBindingDivisorDescriptionEXT::binding);
      return VkVertexInputBindingDescription2EXT{
          .binding = each.binding,
          .stride = state_.is_dynamic(VK_DYNAMIC_STATE_VERTEX_INPUT_BINDING_STRIDE) ? 0 : each.stride,
          .inputRate = each.inputRate,
          .divisor = own != divisors.end() ? own->divisor : 1};
    });
    values_.vertex_bindings = copied.data();
    values_.vertex_binding_count = from.vertexBindingDescriptionCount;
  }

  void read_multisampling() {
    if (info_.pMultisampleState == nullptr) return;
    const VkPipelineMultisampleStateCreateInfo& from = *info_.pMultisampleState;
    check_chain(from.pNext);
    // D3D12 shades once or for every sample, and Vulkan asks for at least minSampleShading of them.
    const auto samples =
        static_cast<float>(state_.is_dynamic(VK_DYNAMIC_STATE_RASTERIZATION_SAMPLES_EXT) ? VK_SAMPLE_COUNT_64_BIT
                                                                                         : from.rasterizationSamples);
    state_.sample_shading |= from.sampleShadingEnable != VK_FALSE && from.minSampleShading * samples > 1;
    values_.alpha_to_coverage_enable = from.alphaToCoverageEnable;
    values_.alpha_to_one_enable = from.alphaToOneEnable;
  }

  // D3D12 has no such mapping, so the layer binds each attachment at its location.
  std::array<uint32_t, kColorTargets> attachment_locations() const {
    std::array<uint32_t, kColorTargets> locations{};
    std::iota(locations.begin(), locations.end(), 0);
    const auto* given = find_in<AttachmentLocations>(info_.pNext, kAttachmentLocationsType);
    if (info_.renderPass == VK_NULL_HANDLE && given != nullptr && given->locations != nullptr) {
      std::copy_n(given->locations, std::min(given->count, kColorTargets), locations.begin());
    }
    return locations;
  }

  void read_colour_outputs() {
    state_.masked_components.fill(kAllComponents);
    const Subpass subpass = subpass_of(device_, info_, true);
    values_.depth_format = subpass.depth_format;
    const std::array locations = attachment_locations();
    for (uint32_t attachment = 0; attachment < kColorTargets; ++attachment) {
      if ((subpass.attached >> attachment & 1) == 0 || locations[attachment] >= kColorTargets) continue;
      state_.masked_components[locations[attachment]] = 0;
      if (info_.pColorBlendState != nullptr) read_blending(*info_.pColorBlendState, attachment, locations[attachment]);
    }
  }

  void read_blending(const VkPipelineColorBlendStateCreateInfo& from, uint32_t attachment, uint32_t location) {
    const auto blend = [&]() -> const VkPipelineColorBlendAttachmentState& {
      if (attachment < from.attachmentCount && from.pAttachments != nullptr) return from.pAttachments[attachment];
      fail(DOVETAIL_ERROR_INVALID, "colour attachment %u has no blend state", attachment);
    };
    uint8_t& masked = state_.masked_components[location];
    if (!state_.is_dynamic(VK_DYNAMIC_STATE_COLOR_WRITE_MASK_EXT)) masked = ~blend().colorWriteMask & kAllComponents;
    const auto* writes =
        find_in<VkPipelineColorWriteCreateInfoEXT>(from.pNext, VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT);
    if (writes != nullptr && !state_.is_dynamic(VK_DYNAMIC_STATE_COLOR_WRITE_ENABLE_EXT)) {
      const std::span enables = array_of(writes->pColorWriteEnables, writes->attachmentCount, "pColorWriteEnables");
      if (attachment < enables.size() && enables[attachment] == VK_FALSE) masked = kAllComponents;
    }

    const bool blends = !state_.is_dynamic(VK_DYNAMIC_STATE_COLOR_BLEND_ENABLE_EXT) && blend().blendEnable != VK_FALSE;
    if (location == 0) values_.blend_enable = blends ? VK_TRUE : VK_FALSE;
    if (state_.is_dynamic(VK_DYNAMIC_STATE_COLOR_BLEND_EQUATION_EXT)) return;
    const VkPipelineColorBlendAttachmentState& given = blend();
    if (blends && given.colorBlendOp > VK_BLEND_OP_MAX) {
      fail(DOVETAIL_ERROR_UNSUPPORTED, "D3D12 lacks the blend operations of VK_EXT_blend_operation_advanced");
    }
    if (location != 0) return;
    values_.blend_equation = {given.srcColorBlendFactor, given.dstColorBlendFactor, given.colorBlendOp,
                              given.srcAlphaBlendFactor, given.dstAlphaBlendFactor, given.alphaBlendOp};
  }

  const VkGraphicsPipelineCreateInfo& info_;
  const Device& device_;
  PipelineObject& pipeline_;
  GraphicsState& state_;
  dovetail_vk_state& values_;
};

void check_complete(const PipelineObject& pipeline) {
  Parts needed = kPreRasterisation;
  if ((pipeline.stage_mask & DOVETAIL_STAGE_VERTEX) != 0) needed |= kVertexInput;
  if (!pipeline.state.discards) needed |= kFragmentShader | kFragmentOutput;
  if ((needed & ~pipeline.parts) != 0) {
    fail(DOVETAIL_ERROR_INVALID, "the pipeline is no library, but lacks the parts 0x%x", needed & ~pipeline.parts);
  }
  if (pipeline.has_flag(VK_PIPELINE_CREATE_VIEW_INDEX_FROM_DEVICE_INDEX_BIT) && pipeline.state.values.view_mask != 0) {
    fail(DOVETAIL_ERROR_UNSUPPORTED, "ViewIndex cannot be taken from the device index in a multiview pass");
  }
}

}  // namespace
}  // namespace dovetail::adapter

using namespace dovetail::adapter;

dovetail_status dovetail_vk_create_graphics_pipeline(const dovetail_vk_object* device, dovetail_cache* cache,
                                                     const VkGraphicsPipelineCreateInfo* info,
                                                     dovetail_vk_object** pipeline, dovetail_error* error) {
  return create_object(device, info, pipeline, error, [&](const Device& maker, const auto& given) {
    Owned<PipelineObject> made = start_pipeline(maker, pipeline_flags(given.pNext, given.flags));
    GraphicsReader(given, *made).read();
    if (made->has_flag(VK_PIPELINE_CREATE_LIBRARY_BIT_KHR)) return made;
    check_complete(*made);
    translate_first_variant(*made, cache);
    return made;
  });
}
