// A device with one command list. A process runs one case, so objects are left for its exit to free.
#pragma once

#include <stdexcept>

#include "tests/d3dcheck/d3d12_api.h"
#include "tests/d3dcheck/scene.h"

namespace d3dcheck {

// The device or the checker lacks something that the scene needs. The shaders are not at fault.
struct CannotRun : std::runtime_error {
  using std::runtime_error::runtime_error;
};

// Runs the containers as they are.
Outputs run_on_device(const Scene& scene, const Shaders& dxil, ID3D12Device* device);
// Only creates the pipeline, with a root signature of the caller's.
void create_pipeline(const Scene& scene, ID3D12Device* device, ID3D12RootSignature* root);

struct DescriptorHeap {
  ID3D12DescriptorHeap* heap = nullptr;
  size_t stride = 0;
  D3D12_CPU_DESCRIPTOR_HANDLE start{};
  D3D12_GPU_DESCRIPTOR_HANDLE start_for_shaders{};

  D3D12_CPU_DESCRIPTOR_HANDLE operator[](size_t index) const { return {start.ptr + index * stride}; }
};

struct D3D12 {
  ID3D12Device* device;
  ID3D12GraphicsCommandList* commands = nullptr;

  explicit D3D12(ID3D12Device* created);
  DescriptorHeap descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE type, size_t count) const;
  ID3D12RootSignature* root_signature(const D3D12_ROOT_SIGNATURE_DESC& desc) const;
  ID3D12Resource* upload(const Words& words) const;
  ID3D12Resource* writable_buffer(uint64_t bytes, D3D12_RESOURCE_STATES state) const;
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

ID3D12Resource* build_acceleration_structure(const D3D12& d3d);

ID3D12StateObject* create_ray_pipeline(const D3D12& d3d, const RayPipeline& rays, ID3D12RootSignature* root);
void trace_rays(const D3D12& d3d, const RayPipeline& rays, ID3D12RootSignature* root);

// `rest` has all but the two shaders.
ID3D12PipelineState* create_mesh_pipeline(const D3D12& d3d, const D3D12_GRAPHICS_PIPELINE_STATE_DESC& rest,
                                          D3D12_SHADER_BYTECODE task, D3D12_SHADER_BYTECODE mesh);

Bindings bind_resources(const D3D12& d3d, const Scene& scene, const std::vector<ID3D12Resource*>& resources);

}  // namespace d3dcheck
