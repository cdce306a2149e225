// The structures of pNext chains. Only what the adapter reads is filled in, and the rest of each is zero.
#include <cstddef>
#include <cstring>

#include "adapter/newer_vulkan.h"
#include "cli/archive/record.h"

namespace dovetail::cli {
namespace {

// Larger than any structure that Fossilize records.
struct Link {
  VkStructureType type;
  const void* next;
  std::array<uint64_t, 16> fields;
};

// Most structures matter for one word.
struct ChainedWord {
  VkStructureType type;
  const char* key;
  size_t offset;
};

#define DOVETAIL_WORD(type, structure, field) \
  ChainedWord { VK_STRUCTURE_TYPE_##type, #field, offsetof(structure, field) }

constexpr std::array kChainedWords = {
    DOVETAIL_WORD(PIPELINE_TESSELLATION_DOMAIN_ORIGIN_STATE_CREATE_INFO,
                  VkPipelineTessellationDomainOriginStateCreateInfo, domainOrigin),
    DOVETAIL_WORD(PIPELINE_RASTERIZATION_STATE_STREAM_CREATE_INFO_EXT, VkPipelineRasterizationStateStreamCreateInfoEXT,
                  rasterizationStream),
    DOVETAIL_WORD(PIPELINE_RASTERIZATION_LINE_STATE_CREATE_INFO_EXT, VkPipelineRasterizationLineStateCreateInfoEXT,
                  stippledLineEnable),
    DOVETAIL_WORD(PIPELINE_RASTERIZATION_PROVOKING_VERTEX_STATE_CREATE_INFO_EXT,
                  VkPipelineRasterizationProvokingVertexStateCreateInfoEXT, provokingVertexMode),
    DOVETAIL_WORD(PIPELINE_VIEWPORT_DEPTH_CLIP_CONTROL_CREATE_INFO_EXT, VkPipelineViewportDepthClipControlCreateInfoEXT,
                  negativeOneToOne),
    DOVETAIL_WORD(PIPELINE_SHADER_STAGE_REQUIRED_SUBGROUP_SIZE_CREATE_INFO,
                  VkPipelineShaderStageRequiredSubgroupSizeCreateInfo, requiredSubgroupSize),
    DOVETAIL_WORD(PIPELINE_DISCARD_RECTANGLE_STATE_CREATE_INFO_EXT, VkPipelineDiscardRectangleStateCreateInfoEXT,
                  discardRectangleCount),
    DOVETAIL_WORD(GRAPHICS_PIPELINE_LIBRARY_CREATE_INFO_EXT, VkGraphicsPipelineLibraryCreateInfoEXT, flags),
    ChainedWord{adapter::kDepthBiasRepresentationType, "depthBiasRepresentation", sizeof(VkBaseInStructure)},
    ChainedWord{adapter::kCustomResolveType, "customResolve", sizeof(VkBaseInStructure)},
    ChainedWord{adapter::kClusterStructuresType, "allowClusterAccelerationStructure", sizeof(VkBaseInStructure)},
};

#undef DOVETAIL_WORD

void* read_plain_link(Record& record, const Node& node, VkStructureType type) {
  Link* link = record.make(Link{});
  const auto word = std::ranges::find(kChainedWords, type, &ChainedWord::type);
  if (word != kChainedWords.end()) {
    const auto value = enum_at<uint32_t>(node, word->key);
    std::memcpy(reinterpret_cast<char*>(link) + word->offset, &value, sizeof value);
  }
  if (type == adapter::kBindingMappingType) link->fields[0] = node.contains("mappings") ? 1 : 0;
  return link;
}

void* read_link(Record& record, const Node& node, VkStructureType type) {
  const auto with_list = [&]<class Info, class T>(Info info, const char* key, uint32_t Info::*count,
                                                  const T* Info::*items, auto read) {
    record.read_list(node, key, info.*count, info.*items, read);
    return record.make(info);
  };
  switch (static_cast<uint32_t>(type)) {
    case VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO: {
      using Info = VkPipelineRenderingCreateInfo;
      return with_list(Info{.viewMask = word_at(node, "viewMask"),
                            .depthAttachmentFormat = enum_at<VkFormat>(node, "depthAttachmentFormat")},
                       "colorAttachmentFormats", &Info::colorAttachmentCount, &Info::pColorAttachmentFormats,
                       enum_of<VkFormat>);
    }
    case VK_STRUCTURE_TYPE_PIPELINE_VERTEX_INPUT_DIVISOR_STATE_CREATE_INFO_EXT: {
      using Info = VkPipelineVertexInputDivisorStateCreateInfoEXT;
      return with_list(
          Info{}, "vertexBindingDivisors", &Info::vertexBindingDivisorCount, &Info::pVertexBindingDivisors,
          [](const Node& each) {
            return VkVertexInputBindingDivisorDescriptionEXT{word_at(each, "binding"), word_at(each, "divisor")};
          });
    }
    case VK_STRUCTURE_TYPE_PIPELINE_COLOR_WRITE_CREATE_INFO_EXT: {
      using Info = VkPipelineColorWriteCreateInfoEXT;
      return with_list(Info{}, "colorWriteEnables", &Info::attachmentCount, &Info::pColorWriteEnables, word_of);
    }
    case VK_STRUCTURE_TYPE_DESCRIPTOR_SET_LAYOUT_BINDING_FLAGS_CREATE_INFO: {
      using Info = VkDescriptorSetLayoutBindingFlagsCreateInfo;
      return with_list(Info{}, "bindingFlags", &Info::bindingCount, &Info::pBindingFlags, word_of);
    }
    case VK_STRUCTURE_TYPE_PIPELINE_LIBRARY_CREATE_INFO_KHR: {
      using Info = VkPipelineLibraryCreateInfoKHR;
      return with_list(Info{}, "libraries", &Info::libraryCount, &Info::pLibraries,
                       [&](const Node& hash) { return record.handle_at<VkPipeline>(hash, Tag::GraphicsPipeline); });
    }
    case adapter::kAttachmentLocationsType: {
      using Info = adapter::AttachmentLocations;
      return with_list(Info{}, "colorAttachmentLocations", &Info::count, &Info::locations, word_of);
    }
    case adapter::kCreateFlags2Type:
      return record.make(adapter::CreateFlags2{.flags = node.at("flags").get_ref<const Node::number_unsigned_t&>()});
    default: return read_plain_link(record, node, type);
  }
}

}  // namespace

const void* Record::chain_of(const Node& parent) {
  const void* chain = nullptr;
  for (const Node& node : list_at(parent, "pNext")) {
    const VkBaseInStructure head{enum_at<VkStructureType>(node, "sType"), static_cast<const VkBaseInStructure*>(chain)};
    chain = std::memcpy(read_link(*this, node, head.sType), &head, sizeof head);
  }
  return chain;
}

}  // namespace dovetail::cli
