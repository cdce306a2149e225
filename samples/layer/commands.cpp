// Binding and drawing. Vulkan's bindings are remembered, and become root arguments at each draw or dispatch.
// A full layer would set only those that have changed.
#include <algorithm>
#include <cstring>

#include "samples/layer/layer.h"
#include "samples/layer/objects.h"

namespace layer {
namespace {

using List = ID3D12GraphicsCommandList;

// D3D12 spells each of these once for draws and once for dispatches.
struct RootCalls {
  decltype(&List::SetGraphicsRootSignature) set_signature;
  decltype(&List::SetGraphicsRootDescriptorTable) set_table;
  decltype(&List::SetGraphicsRoot32BitConstants) set_constants;
};

constexpr RootCalls kRootCalls[] = {  // By VkPipelineBindPoint.
    {&List::SetGraphicsRootSignature, &List::SetGraphicsRootDescriptorTable, &List::SetGraphicsRoot32BitConstants},
    {&List::SetComputeRootSignature, &List::SetComputeRootDescriptorTable, &List::SetComputeRoot32BitConstants}};

// Within this layer's limits, push constants always fit in the root, so every parameter is constants or a table.
template <class RuntimeData>
void flush_bindings(VkCommandBuffer commands, VkPipelineBindPoint point, const RuntimeData& runtime_data) {
  List* list = commands->list;
  const auto [set_signature, set_table, set_constants] = kRootCalls[point];
  auto& [pipeline, sets] = commands->bound[point];
  list->SetPipelineState(pipeline->state.get());
  (list->*set_signature)(pipeline->root_signature.get());

  const dovetail_root_signature& root = *pipeline->translated->root_signature;
  for (UINT index = 0; index < root.parameter_count; ++index) {
    const dovetail_root_parameter& parameter = root.parameters[index];
    if (parameter.origin == DOVETAIL_ORIGIN_PUSH_CONSTANTS) {
      (list->*set_constants)(index, parameter.size, commands->push_constants.data(), 0);
    } else if (parameter.origin == DOVETAIL_ORIGIN_RUNTIME_DATA) {
      if (pipeline->translated->runtime_data_words == 0) continue;
      (list->*set_constants)(index, std::min<UINT>(parameter.size, sizeof runtime_data / 4), &runtime_data, 0);
    } else if (VkDescriptorSet set = sets[parameter.set]) {
      (list->*set_table)(index, (parameter.type == DOVETAIL_PARAMETER_SAMPLER_TABLE ? set->samplers : set->views).gpu);
    }
  }
}

void flush_draw_state(VkCommandBuffer commands) {
  List* list = commands->list;
  const VkPipeline_T& pipeline = *commands->bound[VK_PIPELINE_BIND_POINT_GRAPHICS].pipeline;
  const DrawState& state = pipeline.draw;
  list->IASetPrimitiveTopology(state.topology);
  VkViewport viewports[DOVETAIL_VK_MAX_VIEWPORTS];
  const UINT count = dovetail_vk_get_viewports(pipeline.object.get(), nullptr, viewports);
  list->RSSetViewports(count, reinterpret_cast<const D3D12_VIEWPORT*>(viewports));
  list->RSSetScissorRects(1, &state.scissor);
  for (UINT slot = 0; slot < kMaxVertexBindings; ++slot) {
    D3D12_VERTEX_BUFFER_VIEW& view = commands->vertex_buffers[slot];
    view.StrideInBytes = state.strides[slot];
    if (view.SizeInBytes != 0) list->IASetVertexBuffers(slot, 1, &view);
  }
}

}  // namespace

void cmd_bind_pipeline(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipeline pipeline) {
  commands->bound[point].pipeline = pipeline;
}

void cmd_bind_descriptor_sets(VkCommandBuffer commands, VkPipelineBindPoint point, VkPipelineLayout, uint32_t first,
                              uint32_t count, const VkDescriptorSet* sets, uint32_t, const uint32_t*) {
  std::copy_n(sets, count, &commands->bound[point].sets[first]);
}

void cmd_push_constants(VkCommandBuffer commands, VkPipelineLayout, VkShaderStageFlags, uint32_t offset, uint32_t size,
                        const void* values) {
  std::memcpy(&commands->push_constants[offset / 4], values, size);
}

void cmd_bind_vertex_buffers(VkCommandBuffer commands, uint32_t first, uint32_t count, const VkBuffer* buffers,
                             const VkDeviceSize* offsets) {
  for (uint32_t i = 0; i < count; ++i) {
    commands->vertex_buffers[first + i] = {buffers[i]->resource->GetGPUVirtualAddress() + offsets[i],
                                           static_cast<UINT>(buffers[i]->size - offsets[i] + kVertexPadding)};
  }
}

void cmd_draw(VkCommandBuffer commands, uint32_t vertices, uint32_t instances, uint32_t first_vertex,
              uint32_t first_instance) {
  dovetail_graphics_runtime_data data{.first_vertex = first_vertex, .first_instance = first_instance};
  dovetail_vk_fill_runtime_data(commands->bound[VK_PIPELINE_BIND_POINT_GRAPHICS].pipeline->object.get(), nullptr,
                                &data);
  flush_bindings(commands, VK_PIPELINE_BIND_POINT_GRAPHICS, data);
  flush_draw_state(commands);
  commands->list->DrawInstanced(vertices, instances, first_vertex, first_instance);
}

void cmd_dispatch(VkCommandBuffer commands, uint32_t x, uint32_t y, uint32_t z) {
  flush_bindings(commands, VK_PIPELINE_BIND_POINT_COMPUTE, dovetail_compute_runtime_data{.group_count = {x, y, z}});
  commands->list->Dispatch(x, y, z);
}

}  // namespace layer
