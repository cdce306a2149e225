// A vkd3d device with one command list. A process runs one case, so objects are left for its exit to free.
#pragma once

#include "tests/d3dcheck/scene.h"

#define NOMINMAX
#define WIDL_EXPLICIT_AGGREGATE_RETURNS  // vkd3d's methods return structs through a hidden pointer.
#include <vkd3d_utils.h>

#define D3D_CHECK(call) check_result((call), #call)
#define D3D_OUT(pointer) __vkd3d_uuidof<decltype(pointer)>(), reinterpret_cast<void**>(&(pointer))

namespace d3dcheck {

void check_result(HRESULT result, const char* call);

struct DescriptorHeap {
  ID3D12DescriptorHeap* heap = nullptr;
  size_t stride = 0;

  D3D12_CPU_DESCRIPTOR_HANDLE operator[](size_t index) const {
    return {heap->GetCPUDescriptorHandleForHeapStart().ptr + index * stride};
  }
};

struct D3D12 {
  ID3D12Device* device = nullptr;
  ID3D12GraphicsCommandList* commands = nullptr;

  D3D12();
  DescriptorHeap descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE type, size_t count) const;
  ID3D12Resource* upload(const Words& words) const;
  // The resource, filled and in the state in which it is used.
  ID3D12Resource* create(const Resource& resource) const;
  // A buffer that will hold the resource's words once the commands have run.
  ID3D12Resource* read_back(const Resource& resource, ID3D12Resource* made) const;
  void transition(ID3D12Resource* made, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to) const;
  void finish() const;

 private:
  ID3D12Resource* commit(const D3D12_RESOURCE_DESC& desc, D3D12_HEAP_TYPE type, D3D12_RESOURCE_STATES state) const;
  ID3D12Resource* host_buffer(const Words& words, D3D12_HEAP_TYPE type, D3D12_RESOURCE_STATES state) const;
};

// The root signature's parameters.
enum RootParameter { ViewTable, SamplerTable, RuntimeData };

struct Bindings {
  ID3D12RootSignature* root = nullptr;
  DescriptorHeap views, samplers;
};

Bindings bind_resources(const D3D12& d3d, const Scene& scene, const std::vector<ID3D12Resource*>& resources);

}  // namespace d3dcheck
