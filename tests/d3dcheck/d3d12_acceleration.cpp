// Builds the structure of acceleration.h in D3D12.
#include "tests/d3dcheck/acceleration.h"
#include "tests/d3dcheck/d3d12_device.h"

namespace d3dcheck {
namespace {

template <class Data>
D3D12_GPU_VIRTUAL_ADDRESS address_of(const D3D12& d3d, const Data& data) {
  const auto* words = reinterpret_cast<const uint32_t*>(&data);
  return d3d.upload({words, words + sizeof data / sizeof(uint32_t)})->GetGPUVirtualAddress();
}

ID3D12Resource* build_level(const D3D12& d3d, const D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS& inputs) {
  D3D12_RAYTRACING_ACCELERATION_STRUCTURE_PREBUILD_INFO sizes{};
  as<ID3D12Device5>(d3d.device)->GetRaytracingAccelerationStructurePrebuildInfo(&inputs, &sizes);
  ID3D12Resource* built =
      d3d.writable_buffer(sizes.ResultDataMaxSizeInBytes, D3D12_RESOURCE_STATE_RAYTRACING_ACCELERATION_STRUCTURE);
  ID3D12Resource* scratch = d3d.writable_buffer(sizes.ScratchDataSizeInBytes + 1, D3D12_RESOURCE_STATE_COMMON);
  const D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_DESC desc{built->GetGPUVirtualAddress(), inputs, 0,
                                                                scratch->GetGPUVirtualAddress()};
  as<ID3D12GraphicsCommandList4>(d3d.commands)->BuildRaytracingAccelerationStructure(&desc, 0, nullptr);
  const D3D12_RESOURCE_BARRIER barrier{D3D12_RESOURCE_BARRIER_TYPE_UAV};
  d3d.commands->ResourceBarrier(1, &barrier);
  return built;
}

D3D12_GPU_VIRTUAL_ADDRESS build_bottom(const D3D12& d3d, const std::vector<D3D12_RAYTRACING_GEOMETRY_DESC>& parts) {
  D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS inputs{
      .Type = D3D12_RAYTRACING_ACCELERATION_STRUCTURE_TYPE_BOTTOM_LEVEL, .NumDescs = static_cast<UINT>(parts.size())};
  inputs.pGeometryDescs = parts.data();
  return build_level(d3d, inputs)->GetGPUVirtualAddress();
}

D3D12_RAYTRACING_GEOMETRY_DESC describe_sheet(const D3D12& d3d, const Sheet& sheet,
                                              D3D12_RAYTRACING_GEOMETRY_FLAGS flags) {
  D3D12_RAYTRACING_GEOMETRY_DESC geometry{D3D12_RAYTRACING_GEOMETRY_TYPE_TRIANGLES, flags};
  geometry.Triangles = {.VertexFormat = DXGI_FORMAT_R32G32B32_FLOAT,
                        .VertexCount = static_cast<UINT>(sheet.size()),
                        .VertexBuffer = {address_of(d3d, sheet), sizeof sheet[0]}};
  return geometry;
}

}  // namespace

ID3D12Resource* build_acceleration_structure(const D3D12& d3d) {
  D3D12_RAYTRACING_GEOMETRY_DESC boxes{D3D12_RAYTRACING_GEOMETRY_TYPE_PROCEDURAL_PRIMITIVE_AABBS};
  boxes.AABBs = {kPrimitivesInGeometry, {address_of(d3d, kBoxes), sizeof kBoxes[0]}};
  const auto sheets = build_bottom(d3d, {describe_sheet(d3d, kOpaqueSheet, D3D12_RAYTRACING_GEOMETRY_FLAG_OPAQUE),
                                         describe_sheet(d3d, kClearSheet, D3D12_RAYTRACING_GEOMETRY_FLAG_NONE)});
  const auto instances = instances_of(sheets, build_bottom(d3d, {boxes}));
  D3D12_BUILD_RAYTRACING_ACCELERATION_STRUCTURE_INPUTS inputs{
      .Type = D3D12_RAYTRACING_ACCELERATION_STRUCTURE_TYPE_TOP_LEVEL, .NumDescs = static_cast<UINT>(instances.size())};
  inputs.InstanceDescs = address_of(d3d, instances);
  return build_level(d3d, inputs);
}

}  // namespace d3dcheck
