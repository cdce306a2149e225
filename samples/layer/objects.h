// What Vulkan's handles point to. Vulkan leaves these structs to the implementation, so no handle needs a cast.
#pragma once

#include <dovetail_vulkan.h>

#include <array>
#include <deque>
#include <dovetail.hpp>
#include <memory>
#include <vector>

#include "samples/layer/d3d12_api.h"

namespace layer {

// The limits that this layer would report, which are Vulkan's minimums.
constexpr uint32_t kMaxSets = 4;
constexpr uint32_t kMaxPushConstantBytes = 128;
constexpr uint32_t kMaxVertexBindings = 16;

// Three 8- or 16-bit components are fetched as four, so a view of vertices is this much longer than its buffer.
constexpr uint32_t kVertexPadding = 4;

// A place in a shader-visible descriptor heap.
struct Table {
  D3D12_CPU_DESCRIPTOR_HANDLE cpu{};
  D3D12_GPU_DESCRIPTOR_HANDLE gpu{};
  size_t stride = 0;

  Table operator+(size_t count) const { return {{cpu.ptr + count * stride}, {gpu.ptr + count * stride}, stride}; }
};

struct FreeDescriptors {
  Table first;
  uint32_t count = 0;
};

// The state that a Vulkan pipeline holds and that D3D12 sets on the command list.
struct DrawState {
  D3D_PRIMITIVE_TOPOLOGY topology{};
  D3D12_RECT scissor{};
  std::array<uint32_t, kMaxVertexBindings> strides{};
};

// The base of each handle that Dovetail has an object for.
struct Adapted {
  std::shared_ptr<dovetail_vk_object> object;
};

struct BindPoint {
  VkPipeline pipeline = nullptr;
  std::array<VkDescriptorSet, kMaxSets> sets{};
};

}  // namespace layer

// ---- Made by this part of the layer.

struct VkShaderModule_T : layer::Adapted {};

struct VkPipelineCache_T {
  dovetail::Cache cache;
};

struct VkDescriptorSetLayout_T : layer::Adapted {};

struct VkPipelineLayout_T : layer::Adapted {
  layer::Com<ID3D12RootSignature> root_signature;
};

struct VkPipeline_T : layer::Adapted {
  const dovetail_pipeline* translated = nullptr;
  layer::Com<ID3D12RootSignature> root_signature;
  layer::Com<ID3D12PipelineState> state;
  layer::DrawState draw;
};

struct VkDescriptorSet_T {
  layer::Adapted layout;
  layer::Table views;
  layer::Table samplers;
};

// ---- Made by the rest of a layer, which has no business with shaders. Here the harness stands in for it.

struct VkDevice_T : layer::Adapted {
  ID3D12Device* d3d12 = nullptr;

  virtual ~VkDevice_T() = default;
  // Says why a call failed.
  virtual void report(const char* message) = 0;
  // The place to work around a driver's faults.
  virtual HRESULT create_state(D3D12_GRAPHICS_PIPELINE_STATE_DESC desc, ID3D12PipelineState** state) {
    return d3d12->CreateGraphicsPipelineState(&desc, IID_PPV_ARGS(state));
  }
  virtual HRESULT create_state(D3D12_COMPUTE_PIPELINE_STATE_DESC desc, ID3D12PipelineState** state) {
    return d3d12->CreateComputePipelineState(&desc, IID_PPV_ARGS(state));
  }
};

// The resource runs on past `size` to the next multiple of 256 bytes, by at least kVertexPadding.
struct VkBuffer_T {
  ID3D12Resource* resource = nullptr;
  VkDeviceSize size = 0;
};

// Of a 2D image with one level.
struct VkImageView_T {
  ID3D12Resource* resource = nullptr;
  DXGI_FORMAT format = DXGI_FORMAT_UNKNOWN;
};

struct VkSampler_T {
  D3D12_SAMPLER_DESC desc{};
};

// Parts of the two heaps that are bound to the command list.
struct VkDescriptorPool_T {
  layer::FreeDescriptors views;
  layer::FreeDescriptors samplers;
  std::deque<VkDescriptorSet_T> sets;
};

struct VkCommandBuffer_T {
  ID3D12GraphicsCommandList* list = nullptr;
  std::array<layer::BindPoint, 2> bound{};  // By VkPipelineBindPoint.
  std::array<uint32_t, layer::kMaxPushConstantBytes / 4> push_constants{};
  std::array<D3D12_VERTEX_BUFFER_VIEW, layer::kMaxVertexBindings> vertex_buffers{};
};
