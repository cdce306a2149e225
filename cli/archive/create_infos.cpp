#include "cli/archive/create_infos.h"

namespace dovetail::cli {
namespace {

// Seven bits to a byte, lowest first.
std::span<const uint32_t> decode_varints(Record& record, std::string_view bytes, size_t count) {
  const auto fail = [&] { fail_input(text_of(record.name()), " is damaged: its code does not decode"); };
  if (count > bytes.size()) fail();
  const std::span<uint32_t> words = record.make_array<uint32_t>(count);
  size_t at = 0;
  for (uint32_t& word : words) {
    for (uint32_t shift = 0, byte = 0x80; (byte & 0x80) != 0; shift += 7) {
      if (at == bytes.size() || shift >= 32) fail();
      byte = static_cast<uint8_t>(bytes[at++]);
      word |= (byte & 0x7f) << shift;
    }
  }
  if (at != bytes.size()) fail();
  return words;
}

VulkanObject create_shader_module(const AdapterDevice& device, Record& record) {
  const Node& node = record.in("shaderModules");
  VkShaderModuleCreateInfo info{.codeSize = word_at(node, "codeSize") / 4 * 4};
  if (node.contains("varintOffset")) {
    const size_t offset = std::min<size_t>(word_at(node, "varintOffset"), record.binary().size());
    info.pCode =
        decode_varints(record, record.binary().substr(offset, word_at(node, "varintSize")), info.codeSize / 4).data();
  } else {
    const std::span<const char> bytes = record.decode_base64(node.at("code"), info.codeSize);
    const std::span<uint32_t> words = record.make_array<uint32_t>(bytes.size() / 4);
    std::ranges::copy(bytes, reinterpret_cast<char*>(words.data()));
    info.pCode = words.data();
  }
  return device.create(dovetail_vk_create_shader_module, &info);
}

VulkanObject create_ycbcr_conversion(const AdapterDevice& device, const Node& node) {
  const auto swizzle = [&](size_t i) { return enum_of<VkComponentSwizzle>(node.at("components").at(i)); };
  const VkSamplerYcbcrConversionCreateInfo info{
      .format = enum_at<VkFormat>(node, "format"),
      .ycbcrModel = enum_at<VkSamplerYcbcrModelConversion>(node, "ycbcrModel"),
      .ycbcrRange = enum_at<VkSamplerYcbcrRange>(node, "ycbcrRange"),
      .components = {swizzle(0), swizzle(1), swizzle(2), swizzle(3)},
      .xChromaOffset = enum_at<VkChromaLocation>(node, "xChromaOffset"),
      .yChromaOffset = enum_at<VkChromaLocation>(node, "yChromaOffset"),
      .chromaFilter = enum_at<VkFilter>(node, "chromaFilter"),
      .forceExplicitReconstruction = word_at(node, "forceExplicitReconstruction")};
  return device.create(dovetail_vk_create_ycbcr_conversion, &info);
}

VulkanObject create_sampler(const AdapterDevice& device, Record& record) {
  const Node& node = record.in("samplers");
  VkSamplerCreateInfo info{.magFilter = enum_at<VkFilter>(node, "magFilter"),
                           .minFilter = enum_at<VkFilter>(node, "minFilter"),
                           .mipmapMode = enum_at<VkSamplerMipmapMode>(node, "mipmapMode"),
                           .addressModeU = enum_at<VkSamplerAddressMode>(node, "addressModeU"),
                           .addressModeV = enum_at<VkSamplerAddressMode>(node, "addressModeV"),
                           .addressModeW = enum_at<VkSamplerAddressMode>(node, "addressModeW"),
                           .mipLodBias = float_at(node, "mipLodBias"),
                           .compareEnable = word_at(node, "compareEnable"),
                           .compareOp = enum_at<VkCompareOp>(node, "compareOp"),
                           .minLod = float_at(node, "minLod"),
                           .maxLod = float_at(node, "maxLod"),
                           .borderColor = enum_at<VkBorderColor>(node, "borderColor"),
                           .unnormalizedCoordinates = word_at(node, "unnormalizedCoordinates")};
  // Fossilize puts a conversion's create-info where Vulkan has its handle.
  for (const Node& link : list_at(node, "pNext")) {
    const auto type = enum_at<VkStructureType>(link, "sType");
    if (type == VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_CREATE_INFO) {
      info.pNext = record.make(VkSamplerYcbcrConversionInfo{
          VK_STRUCTURE_TYPE_SAMPLER_YCBCR_CONVERSION_INFO, info.pNext,
          record.handle_of<VkSamplerYcbcrConversion>(create_ycbcr_conversion(device, link))});
    } else if (type == VK_STRUCTURE_TYPE_SAMPLER_CUSTOM_BORDER_COLOR_CREATE_INFO_EXT) {
      auto* border = record.make(VkSamplerCustomBorderColorCreateInfoEXT{type, info.pNext});
      for (size_t i = 0; i < 4; ++i) border->customBorderColor.uint32[i] = word_of(link.at("customBorderColor").at(i));
      info.pNext = border;
    }
  }
  return device.create(dovetail_vk_create_sampler, &info);
}

VulkanObject create_set_layout(const AdapterDevice& device, Record& record) {
  const Node& node = record.in("setLayouts");
  VkDescriptorSetLayoutCreateInfo info{.pNext = record.chain_of(node)};
  record.read_list(node, "bindings", info.bindingCount, info.pBindings, [&](const Node& each) {
    VkDescriptorSetLayoutBinding binding{word_at(each, "binding"), enum_at<VkDescriptorType>(each, "descriptorType"),
                                         word_at(each, "descriptorCount"), word_at(each, "stageFlags")};
    uint32_t samplers = binding.descriptorCount;
    record.read_list(each, "immutableSamplers", samplers, binding.pImmutableSamplers,
                     [&](const Node& hash) { return record.handle_at<VkSampler>(hash, Tag::Sampler); });
    if (samplers != binding.descriptorCount) fail_input("a binding's count is not that of its immutable samplers");
    return binding;
  });
  return device.create(dovetail_vk_create_set_layout, &info);
}

VulkanObject create_pipeline_layout(const AdapterDevice& device, Record& record) {
  const Node& node = record.in("pipelineLayouts");
  VkPipelineLayoutCreateInfo info{};
  record.read_list(node, "setLayouts", info.setLayoutCount, info.pSetLayouts,
                   [&](const Node& hash) { return record.handle_at<VkDescriptorSetLayout>(hash, Tag::SetLayout); });
  record.read_list(
      node, "pushConstantRanges", info.pushConstantRangeCount, info.pPushConstantRanges, [](const Node& each) {
        return VkPushConstantRange{word_at(each, "stageFlags"), word_at(each, "offset"), word_at(each, "size")};
      });
  return device.create(dovetail_vk_create_pipeline_layout, &info);
}

// Both kinds are read as the newer, whose subpasses have their own view masks.
VulkanObject create_render_pass(const AdapterDevice& device, Record& record) {
  const Node* newer = record.find_in("renderPasses2");
  const Node& node = newer != nullptr ? *newer : record.in("renderPasses");
  std::span<const Node> view_masks;
  for (const Node& link : list_at(node, "pNext")) {
    if (word_at(link, "sType") == VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO)
      view_masks = list_at(link, "viewMasks");
  }
  const auto reference = [](const Node& each) {
    return VkAttachmentReference2{.attachment = word_at(each, "attachment")};
  };
  VkRenderPassCreateInfo2 info{};
  record.read_list(node, "attachments", info.attachmentCount, info.pAttachments, [](const Node& each) {
    return VkAttachmentDescription2{.format = enum_at<VkFormat>(each, "format")};
  });
  size_t index = 0;
  record.read_list(node, "subpasses", info.subpassCount, info.pSubpasses, [&](const Node& each) {
    VkSubpassDescription2 subpass{.viewMask = newer != nullptr ? word_at(each, "viewMask") : 0};
    if (index < view_masks.size()) subpass.viewMask = word_of(view_masks[index++]);
    record.read_list(each, "colorAttachments", subpass.colorAttachmentCount, subpass.pColorAttachments, reference);
    if (each.contains("depthStencilAttachment")) {
      subpass.pDepthStencilAttachment = record.make(reference(each.at("depthStencilAttachment")));
    }
    return subpass;
  });
  return device.create(dovetail_vk_create_render_pass2, &info);
}

}  // namespace

void AdapterDevice::fail_with(const dovetail_error& error) {
  const char* stage = dovetail_stage_name(error.stage);
  fail_input(error.kind == DOVETAIL_ERROR_INTERNAL ? "internal error: " : "",
             stage != nullptr ? concat(stage, " shader: ") : "", error.message,
             error.word_offset != 0 ? concat(" (word ", error.word_offset, ")") : "");
}

VulkanObject create_from(const AdapterDevice& device, Record& record) {
  switch (record.name().tag) {
    case Tag::Sampler: return create_sampler(device, record);
    case Tag::SetLayout: return create_set_layout(device, record);
    case Tag::PipelineLayout: return create_pipeline_layout(device, record);
    case Tag::ShaderModule: return create_shader_module(device, record);
    case Tag::RenderPass: return create_render_pass(device, record);
    default: return create_pipeline_from(device, record).object;
  }
}

}  // namespace dovetail::cli
