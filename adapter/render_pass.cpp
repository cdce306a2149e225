#include "adapter/render_pass.h"

#include "adapter/chain.h"

namespace dovetail::adapter {
namespace {

struct RenderPass : ObjectOf<VK_OBJECT_TYPE_RENDER_PASS> {
  using ObjectOf::ObjectOf;
  static constexpr const char* kName = "VkRenderPass";

  std::span<Subpass> subpasses;
};

template <class Attachment, class IsUsed>
uint32_t mask_of_attachments(std::span<const Attachment> attachments, IsUsed is_used) {
  uint32_t mask = 0;
  for (size_t i = 0; i < attachments.size(); ++i) {
    if (!is_used(attachments[i])) continue;
    if (i >= kColorTargets) fail(DOVETAIL_ERROR_OVER_LIMIT, "colour attachment %zu is past D3D12's 8", i);
    mask |= 1U << i;
  }
  return mask;
}

void read_view_masks(const VkRenderPassCreateInfo& info, std::span<Subpass> subpasses) {
  const auto* views =
      find_in<VkRenderPassMultiviewCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_RENDER_PASS_MULTIVIEW_CREATE_INFO);
  if (views == nullptr) return;
  const std::span masks = array_of(views->pViewMasks, views->subpassCount, "pViewMasks");
  for (size_t i = 0; i < std::min(masks.size(), subpasses.size()); ++i) subpasses[i].view_mask = masks[i];
}

void read_view_masks(const VkRenderPassCreateInfo2& info, std::span<Subpass> subpasses) {
  for (size_t i = 0; i < subpasses.size(); ++i) subpasses[i].view_mask = info.pSubpasses[i].viewMask;
}

template <class Info>
Owned<RenderPass> make_render_pass(const Device& device, const Info& info) {
  Owned<RenderPass> made = device.make<RenderPass>();
  const std::span given = array_of(info.pSubpasses, info.subpassCount, "pSubpasses");
  made->subpasses = made->make_array<Subpass>(given.size());
  for (size_t i = 0; i < given.size(); ++i) {
    made->subpasses[i].attached =
        mask_of_attachments(array_of(given[i].pColorAttachments, given[i].colorAttachmentCount, "pColorAttachments"),
                            [](const auto& reference) { return reference.attachment != VK_ATTACHMENT_UNUSED; });
    const auto* depth = given[i].pDepthStencilAttachment;
    if (depth != nullptr && depth->attachment < info.attachmentCount) {
      made->subpasses[i].depth_format = info.pAttachments[depth->attachment].format;
    }
  }
  read_view_masks(info, made->subpasses);
  return made;
}

}  // namespace

Subpass subpass_of(const Device& device, const VkGraphicsPipelineCreateInfo& info, bool with_formats) {
  if (info.renderPass != VK_NULL_HANDLE) {
    const std::span subpasses = device.find<RenderPass>(info.renderPass).subpasses;
    if (info.subpass >= subpasses.size())
      fail(DOVETAIL_ERROR_INVALID, "the render pass has no subpass %u", info.subpass);
    return subpasses[info.subpass];
  }
  const auto* rendering =
      find_in<VkPipelineRenderingCreateInfo>(info.pNext, VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO);
  if (rendering == nullptr) return {};
  if (!with_formats) return {rendering->viewMask};
  const std::span formats =
      array_of(rendering->pColorAttachmentFormats, rendering->colorAttachmentCount, "pColorAttachmentFormats");
  return {rendering->viewMask,
          mask_of_attachments(formats, [](VkFormat format) { return format != VK_FORMAT_UNDEFINED; }),
          rendering->depthAttachmentFormat};
}

}  // namespace dovetail::adapter

using namespace dovetail::adapter;

dovetail_status dovetail_vk_create_render_pass(const dovetail_vk_object* device, const VkRenderPassCreateInfo* info,
                                               dovetail_vk_object** pass, dovetail_error* error) {
  return create_object(device, info, pass, error, make_render_pass<VkRenderPassCreateInfo>);
}

dovetail_status dovetail_vk_create_render_pass2(const dovetail_vk_object* device, const VkRenderPassCreateInfo2* info,
                                                dovetail_vk_object** pass, dovetail_error* error) {
  return create_object(device, info, pass, error, make_render_pass<VkRenderPassCreateInfo2>);
}
