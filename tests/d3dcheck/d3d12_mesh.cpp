// Only a stream of subobjects can describe a pipeline with a mesh shader.
#include "tests/d3dcheck/d3d12_device.h"

namespace d3dcheck {
namespace {

template <D3D12_PIPELINE_STATE_SUBOBJECT_TYPE kType, class Value>
struct alignas(void*) Subobject {
  D3D12_PIPELINE_STATE_SUBOBJECT_TYPE type = kType;
  Value value{};
};

struct MeshStream {
  Subobject<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_ROOT_SIGNATURE, ID3D12RootSignature*> root;
  Subobject<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_AS, D3D12_SHADER_BYTECODE> task;
  Subobject<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_MS, D3D12_SHADER_BYTECODE> mesh;
  Subobject<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_PS, D3D12_SHADER_BYTECODE> pixel;
  Subobject<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_BLEND, D3D12_BLEND_DESC> blend;
  Subobject<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_RASTERIZER, D3D12_RASTERIZER_DESC> rasterizer;
  Subobject<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DEPTH_STENCIL, D3D12_DEPTH_STENCIL_DESC> depth_stencil;
  Subobject<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_DEPTH_STENCIL_FORMAT, DXGI_FORMAT> depth_format;
  Subobject<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_RENDER_TARGET_FORMATS, D3D12_RT_FORMAT_ARRAY> targets;
  Subobject<D3D12_PIPELINE_STATE_SUBOBJECT_TYPE_SAMPLE_DESC, DXGI_SAMPLE_DESC> samples;
};

}  // namespace

ID3D12PipelineState* create_mesh_pipeline(const D3D12& d3d, const D3D12_GRAPHICS_PIPELINE_STATE_DESC& rest,
                                          D3D12_SHADER_BYTECODE task, D3D12_SHADER_BYTECODE mesh) {
  MeshStream stream;
  stream.root.value = rest.pRootSignature;
  stream.task.value = task;
  stream.mesh.value = mesh;
  stream.pixel.value = rest.PS;
  stream.blend.value = rest.BlendState;
  stream.rasterizer.value = rest.RasterizerState;
  stream.depth_stencil.value = rest.DepthStencilState;
  stream.depth_format.value = rest.DSVFormat;
  for (UINT& count = stream.targets.value.NumRenderTargets; count < rest.NumRenderTargets; ++count)
    stream.targets.value.RTFormats[count] = rest.RTVFormats[count];
  stream.samples.value = rest.SampleDesc;
  const D3D12_PIPELINE_STATE_STREAM_DESC desc{sizeof stream, &stream};
  auto* device = as<ID3D12Device2>(d3d.device);
  ID3D12PipelineState* pipeline = nullptr;
  D3D_CHECK(device->CreatePipelineState(&desc, D3D_OUT(pipeline)));
  return pipeline;
}

}  // namespace d3dcheck
