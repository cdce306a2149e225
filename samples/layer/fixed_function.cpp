#include "samples/layer/fixed_function.h"

#include <span>

#include "samples/layer/failure.h"

namespace layer {
namespace {

DXGI_FORMAT attachment_format(VkFormat format) {
  switch (format) {
    case VK_FORMAT_UNDEFINED: return DXGI_FORMAT_UNKNOWN;
    case VK_FORMAT_R8G8B8A8_UNORM: return DXGI_FORMAT_R8G8B8A8_UNORM;
    case VK_FORMAT_R8G8B8A8_SRGB: return DXGI_FORMAT_R8G8B8A8_UNORM_SRGB;
    case VK_FORMAT_R16G16B16A16_SFLOAT: return DXGI_FORMAT_R16G16B16A16_FLOAT;
    case VK_FORMAT_D16_UNORM: return DXGI_FORMAT_D16_UNORM;
    case VK_FORMAT_D32_SFLOAT: return DXGI_FORMAT_D32_FLOAT;
    default: refuse("this attachment format");
  }
}

struct Topology {
  D3D12_PRIMITIVE_TOPOLOGY_TYPE type;
  D3D_PRIMITIVE_TOPOLOGY exact;
};

Topology topology_of(const VkGraphicsPipelineCreateInfo& info) {
  switch (info.pInputAssemblyState->topology) {
    case VK_PRIMITIVE_TOPOLOGY_POINT_LIST:
      return {D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT, D3D_PRIMITIVE_TOPOLOGY_POINTLIST};
    case VK_PRIMITIVE_TOPOLOGY_LINE_LIST: return {D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE, D3D_PRIMITIVE_TOPOLOGY_LINELIST};
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_LIST:
      return {D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST};
    case VK_PRIMITIVE_TOPOLOGY_TRIANGLE_STRIP:
      return {D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE, D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP};
    case VK_PRIMITIVE_TOPOLOGY_PATCH_LIST:
      return {D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH,
              static_cast<D3D_PRIMITIVE_TOPOLOGY>(D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST +
                                                  info.pTessellationState->patchControlPoints - 1)};
    default: refuse("this topology");
  }
}

D3D12_RASTERIZER_DESC describe_rasterizer(const VkPipelineRasterizationStateCreateInfo& state) {
  refuse_if(state.polygonMode == VK_POLYGON_MODE_POINT, "point polygon mode");
  refuse_if(state.cullMode == VK_CULL_MODE_FRONT_AND_BACK, "culling of both faces");
  refuse_if(state.depthBiasEnable != VK_FALSE, "depth bias");
  return {.FillMode = state.polygonMode == VK_POLYGON_MODE_LINE ? D3D12_FILL_MODE_WIREFRAME : D3D12_FILL_MODE_SOLID,
          .CullMode = static_cast<D3D12_CULL_MODE>(D3D12_CULL_MODE_NONE + state.cullMode),
          .FrontCounterClockwise = state.frontFace == VK_FRONT_FACE_COUNTER_CLOCKWISE,
          .DepthClipEnable = state.depthClampEnable == VK_FALSE};
}

D3D12_DEPTH_STENCIL_DESC describe_depth(const VkPipelineDepthStencilStateCreateInfo& state) {
  refuse_if(state.stencilTestEnable != VK_FALSE || state.depthBoundsTestEnable != VK_FALSE,
            "stencil and depth bounds tests");
  return {state.depthTestEnable != VK_FALSE,
          state.depthWriteEnable != VK_FALSE ? D3D12_DEPTH_WRITE_MASK_ALL : D3D12_DEPTH_WRITE_MASK_ZERO,
          static_cast<D3D12_COMPARISON_FUNC>(D3D12_COMPARISON_FUNC_NEVER + static_cast<int>(state.depthCompareOp))};
}

// D3D12 wants an alpha factor named as one.
D3D12_BLEND blend_factor(VkBlendFactor factor, bool alpha) {
  switch (factor) {
    case VK_BLEND_FACTOR_ZERO: return D3D12_BLEND_ZERO;
    case VK_BLEND_FACTOR_ONE: return D3D12_BLEND_ONE;
    case VK_BLEND_FACTOR_SRC_COLOR: return alpha ? D3D12_BLEND_SRC_ALPHA : D3D12_BLEND_SRC_COLOR;
    case VK_BLEND_FACTOR_DST_COLOR: return alpha ? D3D12_BLEND_DEST_ALPHA : D3D12_BLEND_DEST_COLOR;
    case VK_BLEND_FACTOR_SRC_ALPHA: return D3D12_BLEND_SRC_ALPHA;
    case VK_BLEND_FACTOR_ONE_MINUS_SRC_ALPHA: return D3D12_BLEND_INV_SRC_ALPHA;
    default: refuse("this blend factor");
  }
}

D3D12_BLEND_OP blend_op(VkBlendOp op) { return static_cast<D3D12_BLEND_OP>(D3D12_BLEND_OP_ADD + static_cast<int>(op)); }

D3D12_RENDER_TARGET_BLEND_DESC describe_blend(const VkPipelineColorBlendAttachmentState& state) {
  const auto mask = static_cast<UINT8>(state.colorWriteMask);
  if (state.blendEnable == VK_FALSE) return {.RenderTargetWriteMask = mask};
  return {.BlendEnable = TRUE,
          .SrcBlend = blend_factor(state.srcColorBlendFactor, false),
          .DestBlend = blend_factor(state.dstColorBlendFactor, false),
          .BlendOp = blend_op(state.colorBlendOp),
          .SrcBlendAlpha = blend_factor(state.srcAlphaBlendFactor, true),
          .DestBlendAlpha = blend_factor(state.dstAlphaBlendFactor, true),
          .BlendOpAlpha = blend_op(state.alphaBlendOp),
          .LogicOp = D3D12_LOGIC_OP_NOOP,
          .RenderTargetWriteMask = mask};
}

// Vulkan may leave out the state of attachments that are absent.
void describe_attachments(const VkGraphicsPipelineCreateInfo& info, D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc) {
  const auto* formats = static_cast<const VkPipelineRenderingCreateInfo*>(info.pNext);
  while (formats != nullptr && formats->sType != VK_STRUCTURE_TYPE_PIPELINE_RENDERING_CREATE_INFO)
    formats = static_cast<const VkPipelineRenderingCreateInfo*>(formats->pNext);
  if (formats == nullptr) return;
  refuse_if(formats->viewMask != 0, "multiview");
  desc.BlendState.IndependentBlendEnable = TRUE;
  desc.NumRenderTargets = formats->colorAttachmentCount;
  for (UINT i = 0; i < desc.NumRenderTargets; ++i) {
    desc.RTVFormats[i] = attachment_format(formats->pColorAttachmentFormats[i]);
    if (desc.RTVFormats[i] == DXGI_FORMAT_UNKNOWN) continue;
    refuse_if(info.pColorBlendState->logicOpEnable != VK_FALSE, "logic operations");
    desc.BlendState.RenderTarget[i] = describe_blend(info.pColorBlendState->pAttachments[i]);
  }
  desc.DSVFormat = attachment_format(formats->depthAttachmentFormat);
  if (desc.DSVFormat != DXGI_FORMAT_UNKNOWN) desc.DepthStencilState = describe_depth(*info.pDepthStencilState);
}

}  // namespace

D3D12_GRAPHICS_PIPELINE_STATE_DESC describe_fixed_function(const VkGraphicsPipelineCreateInfo& info) {
  refuse_if(info.renderPass != VK_NULL_HANDLE, "render passes: use dynamic rendering");
  refuse_if(info.pDynamicState != nullptr && info.pDynamicState->dynamicStateCount != 0, "dynamic state");
  refuse_if(info.pRasterizationState->rasterizerDiscardEnable != VK_FALSE, "rasterizer discard");
  refuse_if(info.pViewportState->viewportCount != 1, "multiple viewports");

  const VkPipelineMultisampleStateCreateInfo& multisample = *info.pMultisampleState;
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{
      .BlendState = {.AlphaToCoverageEnable = multisample.alphaToCoverageEnable != VK_FALSE},
      .SampleMask = multisample.pSampleMask != nullptr ? multisample.pSampleMask[0] : ~0U,
      .RasterizerState = describe_rasterizer(*info.pRasterizationState),
      .PrimitiveTopologyType = topology_of(info).type,
      .SampleDesc = {.Count = static_cast<UINT>(multisample.rasterizationSamples)}};
  describe_attachments(info, desc);
  return desc;
}

DrawState describe_draw_state(const VkGraphicsPipelineCreateInfo& info) {
  const auto [corner, size] = info.pViewportState->pScissors[0];
  DrawState state{.topology = topology_of(info).exact,
                  .scissor = {corner.x, corner.y, static_cast<LONG>(corner.x + size.width),
                              static_cast<LONG>(corner.y + size.height)}};
  const VkPipelineVertexInputStateCreateInfo& input = *info.pVertexInputState;
  for (const auto& binding : std::span(input.pVertexBindingDescriptions, input.vertexBindingDescriptionCount))
    state.strides[binding.binding] = binding.stride;
  return state;
}

}  // namespace layer
