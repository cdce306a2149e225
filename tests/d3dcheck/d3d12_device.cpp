#include "tests/d3dcheck/d3d12_device.h"

#include <cstdio>
#include <cstring>
#include <stdexcept>

namespace d3dcheck {
namespace {

D3D12_RESOURCE_STATES state_of(Kind kind) {
  switch (kind) {
    case Kind::Storage:
    case Kind::Addressed:
    case Kind::StorageImage:
    case Kind::StorageTexels: return D3D12_RESOURCE_STATE_UNORDERED_ACCESS;
    case Kind::Capture: return D3D12_RESOURCE_STATE_STREAM_OUT;
    case Kind::ColourTarget: return D3D12_RESOURCE_STATE_RENDER_TARGET;
    case Kind::DepthTarget: return D3D12_RESOURCE_STATE_DEPTH_WRITE;
    case Kind::Uniform:
    case Kind::Vertices: return D3D12_RESOURCE_STATE_VERTEX_AND_CONSTANT_BUFFER;
    case Kind::Indices: return D3D12_RESOURCE_STATE_INDEX_BUFFER;
    default: return D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE;
  }
}

D3D12_RESOURCE_DESC describe_buffer(uint64_t bytes) {
  return {D3D12_RESOURCE_DIMENSION_BUFFER, 0, bytes, 1, 1, 1, DXGI_FORMAT_UNKNOWN, {1, 0},
          D3D12_TEXTURE_LAYOUT_ROW_MAJOR};
}

D3D12_RESOURCE_DESC describe(const Resource& resource, uint32_t samples) {
  constexpr D3D12_RESOURCE_DIMENSION kDimensions[] = {
      D3D12_RESOURCE_DIMENSION_TEXTURE1D, D3D12_RESOURCE_DIMENSION_TEXTURE2D, D3D12_RESOURCE_DIMENSION_TEXTURE3D,
      D3D12_RESOURCE_DIMENSION_TEXTURE2D};
  D3D12_RESOURCE_DESC desc = describe_buffer(resource.bytes());
  if (resource.is_image()) {
    const Subresource& top = resource.subresources.front();
    desc = {.Dimension = kDimensions[static_cast<size_t>(resource.image.shape)],
            .Width = top.width,
            .Height = top.height,
            .DepthOrArraySize = static_cast<UINT16>(top.depth * resource.layers),
            .MipLevels = static_cast<UINT16>(resource.levels),
            .Format = static_cast<DXGI_FORMAT>(resource.image.format->dxgi),
            .SampleDesc = {samples, 0}};
  }
  if (state_of(resource.kind) == D3D12_RESOURCE_STATE_UNORDERED_ACCESS)
    desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
  if (resource.kind == Kind::ColourTarget) desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_RENDER_TARGET;
  if (resource.kind == Kind::DepthTarget) desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL;
  if (desc.Format == DXGI_FORMAT_D32_FLOAT) {
    desc.Format = DXGI_FORMAT_R32_TYPELESS;  // So that shaders can read it too.
    desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_DEPTH_STENCIL;
  }
  return desc;
}

// Copies between a resource and a buffer that has the layout of its words.
void copy(ID3D12GraphicsCommandList* commands, const Resource& resource, ID3D12Resource* made, ID3D12Resource* buffer,
          bool to_buffer) {
  if (!resource.is_image())
    commands->CopyBufferRegion(to_buffer ? buffer : made, 0, to_buffer ? made : buffer, 0, resource.bytes());
  for (UINT index = 0; index < resource.subresources.size(); ++index) {
    const Subresource& part = resource.subresources[index];
    D3D12_TEXTURE_COPY_LOCATION texels{made, D3D12_TEXTURE_COPY_TYPE_SUBRESOURCE_INDEX};
    texels.SubresourceIndex = index;
    D3D12_TEXTURE_COPY_LOCATION bytes{buffer, D3D12_TEXTURE_COPY_TYPE_PLACED_FOOTPRINT};
    bytes.PlacedFootprint = {part.offset,
                             {static_cast<DXGI_FORMAT>(resource.image.format->dxgi), part.width, part.height,
                              part.depth, resource.row_bytes}};
    if (bytes.PlacedFootprint.Footprint.Format == DXGI_FORMAT_D24_UNORM_S8_UINT) {
      // Only the stencil counts, which is the second plane.
      texels.SubresourceIndex += static_cast<UINT>(resource.subresources.size());
      bytes.PlacedFootprint.Footprint.Format = DXGI_FORMAT_R8_TYPELESS;
    }
    commands->CopyTextureRegion(to_buffer ? &bytes : &texels, 0, 0, 0, to_buffer ? &texels : &bytes, nullptr);
  }
}

}  // namespace

void check_result(HRESULT result, const char* call) {
  if (SUCCEEDED(result)) return;
  char code[32];
  std::snprintf(code, sizeof code, " returned 0x%08x", static_cast<unsigned>(result));
  throw std::runtime_error(std::string(call, std::strcspn(call, "(")) + code);
}

D3D12::D3D12(ID3D12Device* created) : device(created) {
  ID3D12CommandAllocator* allocator = nullptr;
  D3D_CHECK(device->CreateCommandAllocator(D3D12_COMMAND_LIST_TYPE_DIRECT, D3D_OUT(allocator)));
  D3D_CHECK(device->CreateCommandList(0, D3D12_COMMAND_LIST_TYPE_DIRECT, allocator, nullptr, D3D_OUT(commands)));
}

DescriptorHeap D3D12::descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE type, size_t count) const {
  const bool visible = type == D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV || type == D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER;
  const D3D12_DESCRIPTOR_HEAP_DESC desc{
      type, static_cast<UINT>(count),
      visible ? D3D12_DESCRIPTOR_HEAP_FLAG_SHADER_VISIBLE : D3D12_DESCRIPTOR_HEAP_FLAG_NONE};
  ID3D12DescriptorHeap* heap = nullptr;
  D3D_CHECK(device->CreateDescriptorHeap(&desc, D3D_OUT(heap)));
  DescriptorHeap made{heap, device->GetDescriptorHandleIncrementSize(type)};
#if defined(_WIN32) && !defined(_MSC_VER)
  // For other compilers, Microsoft's headers spell out the hidden pointer to the result.
  heap->GetCPUDescriptorHandleForHeapStart(&made.start);
  if (visible) heap->GetGPUDescriptorHandleForHeapStart(&made.start_for_shaders);
#else
  made.start = heap->GetCPUDescriptorHandleForHeapStart();
  if (visible) made.start_for_shaders = heap->GetGPUDescriptorHandleForHeapStart();
#endif
  return made;
}

ID3D12RootSignature* D3D12::root_signature(const D3D12_ROOT_SIGNATURE_DESC& desc) const {
  ID3DBlob* blob = nullptr;
  D3D_CHECK(D3D12SerializeRootSignature(&desc, D3D_ROOT_SIGNATURE_VERSION_1_0, &blob, nullptr));
  ID3D12RootSignature* root = nullptr;
  D3D_CHECK(device->CreateRootSignature(0, blob->GetBufferPointer(), blob->GetBufferSize(), D3D_OUT(root)));
  return root;
}

ID3D12Resource* D3D12::commit(const D3D12_RESOURCE_DESC& desc, D3D12_HEAP_TYPE type,
                              D3D12_RESOURCE_STATES state) const {
  const D3D12_HEAP_PROPERTIES properties{type};
  ID3D12Resource* made = nullptr;
  D3D_CHECK(device->CreateCommittedResource(&properties, D3D12_HEAP_FLAG_NONE, &desc, state, nullptr, D3D_OUT(made)));
  return made;
}

ID3D12Resource* D3D12::host_buffer(const Words& words, D3D12_HEAP_TYPE type, D3D12_RESOURCE_STATES state) const {
  ID3D12Resource* made = commit(describe_buffer(words.size() * 4), type, state);
  void* mapped = nullptr;
  D3D_CHECK(made->Map(0, nullptr, &mapped));
  std::memcpy(mapped, words.data(), words.size() * 4);
  made->Unmap(0, nullptr);
  return made;
}

ID3D12Resource* D3D12::upload(const Words& words) const {
  return host_buffer(words, D3D12_HEAP_TYPE_UPLOAD, D3D12_RESOURCE_STATE_GENERIC_READ);
}

ID3D12Resource* D3D12::writable_buffer(uint64_t bytes, D3D12_RESOURCE_STATES state) const {
  D3D12_RESOURCE_DESC desc = describe_buffer(bytes);
  desc.Flags = D3D12_RESOURCE_FLAG_ALLOW_UNORDERED_ACCESS;
  return commit(desc, D3D12_HEAP_TYPE_DEFAULT, state);
}

void D3D12::transition(ID3D12Resource* made, D3D12_RESOURCE_STATES from, D3D12_RESOURCE_STATES to) const {
  D3D12_RESOURCE_BARRIER barrier{D3D12_RESOURCE_BARRIER_TYPE_TRANSITION};
  barrier.Transition = {made, D3D12_RESOURCE_BARRIER_ALL_SUBRESOURCES, from, to};
  commands->ResourceBarrier(1, &barrier);
}

ID3D12Resource* D3D12::create(const Resource& resource) const {
  if (resource.kind == Kind::Acceleration) {
    if (!resource.words.empty()) throw CannotRun("only a round trip takes --geometry");
    return build_acceleration_structure(*this);
  }
  if (resource.words.empty()) return nullptr;
  const D3D12_RESOURCE_DESC desc = describe(resource, resource.samples);
  if (resource.kind == Kind::ColourTarget || resource.kind == Kind::DepthTarget)
    return commit(desc, D3D12_HEAP_TYPE_DEFAULT, state_of(resource.kind));
  if (resource.samples > 1) throw CannotRun("no copy of D3D12's fills a multisampled image");
  ID3D12Resource* made = commit(desc, D3D12_HEAP_TYPE_DEFAULT, D3D12_RESOURCE_STATE_COPY_DEST);
  copy(commands, resource, made, upload(resource.words), false);
  transition(made, D3D12_RESOURCE_STATE_COPY_DEST, state_of(resource.kind));
  return made;
}

ID3D12Resource* D3D12::read_back(const Resource& resource, ID3D12Resource* made) const {
  D3D12_RESOURCE_STATES state = state_of(resource.kind);
  if (resource.samples > 1) {
    const D3D12_RESOURCE_DESC desc = describe(resource, 1);
    transition(made, state, D3D12_RESOURCE_STATE_RESOLVE_SOURCE);
    state = D3D12_RESOURCE_STATE_RESOLVE_DEST;
    ID3D12Resource* resolved = commit(desc, D3D12_HEAP_TYPE_DEFAULT, state);
    commands->ResolveSubresource(resolved, 0, made, 0, desc.Format);
    made = resolved;
  }
  transition(made, state, D3D12_RESOURCE_STATE_COPY_SOURCE);
  // Starting from the same words leaves the padding of rows equal on both sides.
  ID3D12Resource* buffer = host_buffer(resource.words, D3D12_HEAP_TYPE_READBACK, D3D12_RESOURCE_STATE_COPY_DEST);
  copy(commands, resource, made, buffer, true);
  return buffer;
}

void D3D12::finish() const {
  D3D_CHECK(commands->Close());
  const D3D12_COMMAND_QUEUE_DESC desc{D3D12_COMMAND_LIST_TYPE_DIRECT};
  ID3D12CommandQueue* queue = nullptr;
  D3D_CHECK(device->CreateCommandQueue(&desc, D3D_OUT(queue)));
  ID3D12CommandList* list = commands;
  queue->ExecuteCommandLists(1, &list);
  ID3D12Fence* fence = nullptr;
  D3D_CHECK(device->CreateFence(0, D3D12_FENCE_FLAG_NONE, D3D_OUT(fence)));
  D3D_CHECK(queue->Signal(fence, 1));
  D3D_CHECK(fence->SetEventOnCompletion(1, nullptr));  // Without an event, this waits.
}

}  // namespace d3dcheck
