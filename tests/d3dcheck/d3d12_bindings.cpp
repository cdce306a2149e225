// The descriptors and root signature for a scene. A storage resource gets both a shader resource view and an
// unordered access view: which of them a read-only one becomes is the translator's choice. A shader that indexes the
// heap finds the second.
#include "tests/d3dcheck/d3d12_device.h"

namespace d3dcheck {
namespace {

bool is_raw(const Resource& resource) { return resource.kind == Kind::Storage || resource.kind == Kind::Addressed; }

DXGI_FORMAT view_format(const Resource& resource) {
  if (is_raw(resource)) return DXGI_FORMAT_R32_TYPELESS;
  const auto format = static_cast<DXGI_FORMAT>(resource.image.format->dxgi);
  return format == DXGI_FORMAT_D32_FLOAT ? DXGI_FORMAT_R32_FLOAT : format;
}

UINT buffer_elements(const Resource& resource) {
  return resource.bytes() / (is_raw(resource) ? 4 : resource.image.format->bytes);
}

bool is_flat_array(const Resource& resource) {
  if (resource.image.shape == Shape::Cube) return resource.as_faces;
  return resource.image.shape == Shape::Flat && resource.image.arrayed;
}

D3D12_SHADER_RESOURCE_VIEW_DESC describe_srv(const Resource& resource) {
  D3D12_SHADER_RESOURCE_VIEW_DESC view{view_format(resource), D3D12_SRV_DIMENSION_BUFFER,
                                       D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
  const bool arrayed = resource.image.arrayed;
  if (!resource.is_image()) {
    view.Buffer = {0, buffer_elements(resource), 0,
                   is_raw(resource) ? D3D12_BUFFER_SRV_FLAG_RAW : D3D12_BUFFER_SRV_FLAG_NONE};
  } else if (is_flat_array(resource)) {
    view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE2DARRAY;
    view.Texture2DArray = {0, resource.levels, 0, resource.layers};
  } else if (resource.image.shape == Shape::Line && arrayed) {
    view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURE1DARRAY;
    view.Texture1DArray = {0, resource.levels, 0, resource.layers};
  } else if (arrayed) {
    view.ViewDimension = D3D12_SRV_DIMENSION_TEXTURECUBEARRAY;
    view.TextureCubeArray = {0, resource.levels, 0, resource.layers / 6};
  } else {
    constexpr D3D12_SRV_DIMENSION kDimensions[] = {D3D12_SRV_DIMENSION_TEXTURE1D, D3D12_SRV_DIMENSION_TEXTURE2D,
                                                   D3D12_SRV_DIMENSION_TEXTURE3D, D3D12_SRV_DIMENSION_TEXTURECUBE};
    view.ViewDimension = kDimensions[static_cast<size_t>(resource.image.shape)];
    view.Texture2D = {0, resource.levels};  // All four start with these two fields.
  }
  return view;
}

D3D12_UNORDERED_ACCESS_VIEW_DESC describe_uav(const Resource& resource) {
  D3D12_UNORDERED_ACCESS_VIEW_DESC view{view_format(resource), D3D12_UAV_DIMENSION_BUFFER};
  if (!resource.is_image()) {
    view.Buffer = {0, buffer_elements(resource), 0, 0,
                   is_raw(resource) ? D3D12_BUFFER_UAV_FLAG_RAW : D3D12_BUFFER_UAV_FLAG_NONE};
  } else if (is_flat_array(resource)) {
    view.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE2DARRAY;
    view.Texture2DArray = {0, 0, resource.layers};
  } else if (resource.image.arrayed) {
    view.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE1DARRAY;
    view.Texture1DArray = {0, 0, resource.layers};
  } else if (resource.image.shape == Shape::Volume) {
    view.ViewDimension = D3D12_UAV_DIMENSION_TEXTURE3D;
    view.Texture3D = {0, 0, resource.subresources[0].depth};
  } else {
    view.ViewDimension =
        resource.image.shape == Shape::Line ? D3D12_UAV_DIMENSION_TEXTURE1D : D3D12_UAV_DIMENSION_TEXTURE2D;
  }
  return view;
}

D3D12_SAMPLER_DESC describe_sampler(const Resource& resource) {
  const Sampling& state = resource.sampling;
  const auto mode = [&](size_t axis) { return static_cast<D3D12_TEXTURE_ADDRESS_MODE>(state.address_modes[axis] + 1); };
  constexpr D3D12_FILTER kFilters[2][2] = {
      {D3D12_FILTER_MIN_MAG_MIP_LINEAR, D3D12_FILTER_MIN_MAG_MIP_POINT},
      {D3D12_FILTER_COMPARISON_MIN_MAG_MIP_LINEAR, D3D12_FILTER_COMPARISON_MIN_MAG_MIP_POINT}};
  return {.Filter = kFilters[resource.compares ? 1 : 0][resource.nearest ? 1 : 0],
          .AddressU = mode(0),
          .AddressV = mode(1),
          .AddressW = mode(2),
          .MipLODBias = state.bias,
          .ComparisonFunc = D3D12_COMPARISON_FUNC_LESS,
          .BorderColor = {1, 1, 1, 1},
          .MinLOD = state.min_lod,
          .MaxLOD = state.max_lod};
}

using Ranges = std::vector<D3D12_DESCRIPTOR_RANGE>;

ID3D12RootSignature* create_root_signature(const D3D12& d3d, const Options& options, const Ranges& views,
                                           const Ranges& samplers) {
  D3D12_ROOT_PARAMETER parameters[] = {{D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE},
                                       {D3D12_ROOT_PARAMETER_TYPE_DESCRIPTOR_TABLE},
                                       {D3D12_ROOT_PARAMETER_TYPE_CBV}};
  parameters[ViewTable].DescriptorTable = {static_cast<UINT>(views.size()), views.data()};
  parameters[SamplerTable].DescriptorTable = {static_cast<UINT>(samplers.size()), samplers.data()};
  parameters[RuntimeData].Descriptor = {kRuntimePlace.second, kRuntimePlace.first};
  uint32_t flags = 0;
  if (options.has(Vertex))
    flags =
        D3D12_ROOT_SIGNATURE_FLAG_ALLOW_INPUT_ASSEMBLER_INPUT_LAYOUT | D3D12_ROOT_SIGNATURE_FLAG_ALLOW_STREAM_OUTPUT;
  if (options.bindless || options.addresses) flags |= D3D12_ROOT_SIGNATURE_FLAG_CBV_SRV_UAV_HEAP_DIRECTLY_INDEXED;
  if (options.bindless) flags |= D3D12_ROOT_SIGNATURE_FLAG_SAMPLER_HEAP_DIRECTLY_INDEXED;
  return d3d.root_signature({3, parameters, 0, nullptr, static_cast<D3D12_ROOT_SIGNATURE_FLAGS>(flags)});
}

}  // namespace

Bindings bind_resources(const D3D12& d3d, const Scene& scene, const std::vector<ID3D12Resource*>& resources) {
  const size_t count = resources.size();
  Bindings bindings{.views = d3d.descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, kFirstHeapView + 2 * count),
                    .samplers = d3d.descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, kFirstHeapSampler + count)};
  Ranges views;
  Ranges samplers{{D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, 1, 0, kPushPlace.first}};  // A table may not be empty.
  for (size_t index = 0; index < count; ++index) {
    const Resource& resource = scene.resources[index];
    const auto slot = [&](D3D12_DESCRIPTOR_RANGE_TYPE type, size_t offset) {
      const bool sampler = type == D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER;
      Ranges& ranges = sampler ? samplers : views;
      offset += sampler ? kFirstHeapSampler : kFirstHeapView;
      for (const auto& [space, first] : resource.registers)
        if (resource.element == 0)
          ranges.push_back({type, resource.unbounded ? ~0U : resource.count, first, space, static_cast<UINT>(offset)});
      return (sampler ? bindings.samplers : bindings.views)[offset];
    };
    const Kind kind = resource.kind;
    const bool is_storage = is_raw(resource) || kind == Kind::StorageImage || kind == Kind::StorageTexels;
    if (resource.has_sampler()) {
      const D3D12_SAMPLER_DESC sampler = describe_sampler(resource);
      d3d.device->CreateSampler(&sampler, slot(D3D12_DESCRIPTOR_RANGE_TYPE_SAMPLER, index));
    }
    if (kind == Kind::Uniform) {
      const D3D12_CONSTANT_BUFFER_VIEW_DESC view{resources[index]->GetGPUVirtualAddress(), resource.bytes()};
      d3d.device->CreateConstantBufferView(&view, slot(D3D12_DESCRIPTOR_RANGE_TYPE_CBV, index));
    } else if (kind == Kind::Acceleration) {
      D3D12_SHADER_RESOURCE_VIEW_DESC view{DXGI_FORMAT_UNKNOWN, D3D12_SRV_DIMENSION_RAYTRACING_ACCELERATION_STRUCTURE,
                                           D3D12_DEFAULT_SHADER_4_COMPONENT_MAPPING};
      view.RaytracingAccelerationStructure = {resources[index]->GetGPUVirtualAddress()};
      d3d.device->CreateShaderResourceView(nullptr, &view, slot(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, index));
    } else if (kind != Kind::Sampler && kind <= Kind::InputAttachment) {
      const D3D12_SHADER_RESOURCE_VIEW_DESC view = describe_srv(resource);
      d3d.device->CreateShaderResourceView(resources[index], &view,
                                           slot(D3D12_DESCRIPTOR_RANGE_TYPE_SRV, is_storage ? count + index : index));
    }
    if (is_storage) {
      const D3D12_UNORDERED_ACCESS_VIEW_DESC view = describe_uav(resource);
      d3d.device->CreateUnorderedAccessView(resources[index], nullptr, &view,
                                            slot(D3D12_DESCRIPTOR_RANGE_TYPE_UAV, index));
    }
  }
  bindings.root = create_root_signature(d3d, scene.options, views, samplers);
  ID3D12DescriptorHeap* heaps[] = {bindings.views.heap, bindings.samplers.heap};
  d3d.commands->SetDescriptorHeaps(2, heaps);
  return bindings;
}

}  // namespace d3dcheck
