// The side under test: the DXIL on a D3D12 device.
#include <bit>

#include "tests/d3dcheck/d3d12_device.h"
#include "tests/d3dcheck/linkage.h"

namespace d3dcheck {
namespace {

struct Run {
  const Scene& scene;
  const Shaders& dxil;
  D3D12 d3d;
  const Options& options = scene.options;
  std::vector<ID3D12Resource*> resources;
  Bindings bindings;

  D3D12_SHADER_BYTECODE code(Stage stage) const {
    return {dxil[stage].empty() ? nullptr : dxil[stage].data(), dxil[stage].size()};
  }

  ID3D12PipelineState* compute_pipeline() const {
    const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{bindings.root, code(Compute)};
    ID3D12PipelineState* pipeline = nullptr;
    D3D_CHECK(d3d.device->CreateComputePipelineState(&desc, D3D_OUT(pipeline)));
    return pipeline;
  }

  void dispatch() const {
    d3d.commands->SetComputeRootSignature(bindings.root);
    d3d.commands->SetComputeRootDescriptorTable(ViewTable, bindings.views.start_for_shaders);
    d3d.commands->SetComputeRootDescriptorTable(SamplerTable, bindings.samplers.start_for_shaders);
    d3d.commands->SetComputeRootConstantBufferView(RuntimeData,
                                                   d3d.upload(scene.runtime_data[0])->GetGPUVirtualAddress());
    if (!options.rays.empty()) return trace_rays(d3d, options.rays, bindings.root);
    d3d.commands->SetPipelineState(compute_pipeline());
    d3d.commands->Dispatch(kGroups, 1, 1);
  }

  std::vector<D3D12_INPUT_ELEMENT_DESC> input_layout() const {
    std::vector<D3D12_INPUT_ELEMENT_DESC> elements;
    const auto add = [&](const InputElement& element) {
      const uint32_t location = element.location();
      const UINT instanced = location >= kFirstInstancedLocation ? 1 : 0;
      const auto format = static_cast<DXGI_FORMAT>(element.dxgi_format);
      // D3D11.3 functional specification, 4.4.6, which vkd3d does not apply.
      const uint32_t alignment = format == DXGI_FORMAT_R8_UINT ? 1 : format == DXGI_FORMAT_R16_UINT ? 2 : 4;
      if (element.offset % alignment != 0) throw std::runtime_error("an input element is not aligned");
      elements.push_back({"TEXCOORD", element.index, format, location, element.offset,
                          static_cast<D3D12_INPUT_CLASSIFICATION>(instanced), instanced});
    };
    for (const InputElement& element : options.input_elements) add(element);
    if (!elements.empty()) return elements;
    for (const size_t index : scene.all(Kind::Vertices)) {
      const uint32_t location = scene.resources[index].place.second;
      add({location, scene.resources[index].image.format->dxgi, options.vertex_format(location).offset});
    }
    return elements;
  }

  std::vector<D3D12_SO_DECLARATION_ENTRY> stream_output() const {
    std::vector<D3D12_SO_DECLARATION_ENTRY> entries;
    entries.reserve(options.stream_outputs.size());
    for (const StreamOutput& output : options.stream_outputs)
      entries.push_back({output.stream, output.semantic.empty() ? nullptr : output.semantic.c_str(), output.index,
                         static_cast<BYTE>(output.first), static_cast<BYTE>(output.count),
                         static_cast<BYTE>(output.buffer)});
    return entries;
  }

  void describe_targets(D3D12_GRAPHICS_PIPELINE_STATE_DESC& desc) const {
    desc.BlendState.IndependentBlendEnable = options.targets.size() > 1 ? TRUE : FALSE;
    for (const size_t index : scene.all(Kind::ColourTarget)) {
      const UINT target = desc.NumRenderTargets++;
      desc.RTVFormats[target] = static_cast<DXGI_FORMAT>(scene.resources[index].image.format->dxgi);
      desc.BlendState.RenderTarget[target] = {options.dual_source ? TRUE : FALSE,
                                              FALSE,
                                              D3D12_BLEND_SRC1_COLOR,
                                              D3D12_BLEND_ZERO,
                                              D3D12_BLEND_OP_ADD,
                                              D3D12_BLEND_SRC1_ALPHA,
                                              D3D12_BLEND_ZERO,
                                              D3D12_BLEND_OP_ADD,
                                              D3D12_LOGIC_OP_NOOP,
                                              static_cast<UINT8>(options.colour_mask(target))};
    }
    if (options.stencil) {
      constexpr D3D12_DEPTH_STENCILOP_DESC kReplace{D3D12_STENCIL_OP_KEEP, D3D12_STENCIL_OP_KEEP,
                                                    D3D12_STENCIL_OP_REPLACE, D3D12_COMPARISON_FUNC_ALWAYS};
      desc.DepthStencilState = {.DepthFunc = D3D12_COMPARISON_FUNC_ALWAYS,
                                .StencilEnable = TRUE,
                                .StencilWriteMask = 0xff,
                                .FrontFace = kReplace,
                                .BackFace = kReplace};
    }
    if (options.depth) desc.DepthStencilState = {TRUE, D3D12_DEPTH_WRITE_MASK_ALL, D3D12_COMPARISON_FUNC_LESS};
    for (const size_t index : scene.all(Kind::DepthTarget))
      desc.DSVFormat = static_cast<DXGI_FORMAT>(scene.resources[index].image.format->dxgi);
  }

  ID3D12PipelineState* graphics_pipeline() const {
    const auto elements = input_layout();
    const auto entries = stream_output();
    Words strides;
    for (const auto& [buffer, stride] : options.stream_strides) strides.push_back(stride);
    D3D12_GRAPHICS_PIPELINE_STATE_DESC desc{bindings.root,  code(Vertex),   code(Fragment),
                                            code(TessEval), code(TessCtrl), code(Geometry)};
    desc.StreamOutput = {entries.data(), static_cast<UINT>(entries.size()), strides.data(),
                         static_cast<UINT>(strides.size()),
                         options.rasterizer_discard ? D3D12_SO_NO_RASTERIZED_STREAM : 0};
    desc.BlendState.AlphaToCoverageEnable =
        options.alpha_to_coverage && !writes_coverage(options.dxil[Fragment]) ? TRUE : FALSE;
    desc.SampleMask = ~0U;
    desc.RasterizerState = {D3D12_FILL_MODE_SOLID, D3D12_CULL_MODE_NONE};
    desc.RasterizerState.FrontCounterClockwise = TRUE;
    desc.RasterizerState.DepthClipEnable = TRUE;
    desc.InputLayout = {elements.data(), static_cast<UINT>(elements.size())};
    desc.PrimitiveTopologyType = topology().first;
    desc.SampleDesc.Count = options.samples;
    describe_targets(desc);
    if (options.has(Mesh)) return create_mesh_pipeline(d3d, desc, code(Task), code(Mesh));
    ID3D12PipelineState* pipeline = nullptr;
    D3D_CHECK(d3d.device->CreateGraphicsPipelineState(&desc, D3D_OUT(pipeline)));
    return pipeline;
  }

  void set_targets() const {
    const DescriptorHeap colours =
        d3d.descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, D3D12_SIMULTANEOUS_RENDER_TARGET_COUNT);
    std::vector<D3D12_CPU_DESCRIPTOR_HANDLE> views;
    for (const size_t index : scene.all(Kind::ColourTarget)) {
      const auto value = std::bit_cast<float>(scene.resources[index].words[0]);
      const float clear[4] = {value, value, value, value};
      views.push_back(colours[views.size()]);
      d3d.device->CreateRenderTargetView(resources[index], nullptr, views.back());
      d3d.commands->ClearRenderTargetView(views.back(), clear, 0, nullptr);
    }
    const D3D12_CPU_DESCRIPTOR_HANDLE depth = d3d.descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1)[0];
    for (const size_t index : scene.all(Kind::DepthTarget)) {
      const D3D12_DEPTH_STENCIL_VIEW_DESC view{static_cast<DXGI_FORMAT>(scene.resources[index].image.format->dxgi),
                                               D3D12_DSV_DIMENSION_TEXTURE2D};
      d3d.device->CreateDepthStencilView(resources[index], &view, depth);
      d3d.commands->ClearDepthStencilView(depth, options.stencil ? D3D12_CLEAR_FLAG_STENCIL : D3D12_CLEAR_FLAG_DEPTH,
                                          kClearDepth, 0, 0, nullptr);
    }
    d3d.commands->OMSetStencilRef(1);
    d3d.commands->OMSetRenderTargets(static_cast<UINT>(views.size()), views.data(), FALSE,
                                     options.depth || options.stencil ? &depth : nullptr);
  }

  void set_viewports() const {
    std::vector<D3D12_VIEWPORT> viewports;
    for (const auto& [x, y, width, height] : scene.viewports) viewports.push_back({x, y, width, height, 0, 1});
    const std::vector<D3D12_RECT> scissors(viewports.size(), {0, 0, kTargetSize, kTargetSize});
    d3d.commands->RSSetViewports(options.viewports, viewports.data());
    d3d.commands->RSSetScissorRects(options.viewports, scissors.data());
  }

  void set_buffers() const {
    for (size_t index = 0; index < resources.size(); ++index) {
      const Resource& resource = scene.resources[index];
      if (resource.kind == Kind::Vertices) {
        const D3D12_VERTEX_BUFFER_VIEW view{resources[index]->GetGPUVirtualAddress(), resource.bytes(), kVertexStride};
        d3d.commands->IASetVertexBuffers(resource.place.second, 1, &view);
      } else if (resource.kind == Kind::Indices) {
        const D3D12_INDEX_BUFFER_VIEW view{resources[index]->GetGPUVirtualAddress(), resource.bytes(),
                                           DXGI_FORMAT_R32_UINT};
        d3d.commands->IASetIndexBuffer(&view);
      } else if (resource.kind == Kind::Capture) {
        ID3D12Resource* filled_size = d3d.create({.kind = Kind::Capture, .words = Words(4)});
        const D3D12_STREAM_OUTPUT_BUFFER_VIEW view{resources[index]->GetGPUVirtualAddress(), resource.bytes(),
                                                   filled_size->GetGPUVirtualAddress()};
        d3d.commands->SOSetTargets(resource.place.second, 1, &view);
      }
    }
  }

  std::pair<D3D12_PRIMITIVE_TOPOLOGY_TYPE, D3D_PRIMITIVE_TOPOLOGY> topology() const {
    switch (scene.topology) {
      case Topology::Points: return {D3D12_PRIMITIVE_TOPOLOGY_TYPE_POINT, D3D_PRIMITIVE_TOPOLOGY_POINTLIST};
      case Topology::Lines:
        return {D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE,
                options.draws_strips() ? D3D_PRIMITIVE_TOPOLOGY_LINESTRIP : D3D_PRIMITIVE_TOPOLOGY_LINELIST};
      case Topology::LinesAdjacency: return {D3D12_PRIMITIVE_TOPOLOGY_TYPE_LINE, D3D_PRIMITIVE_TOPOLOGY_LINELIST_ADJ};
      case Topology::Triangles:
        return {D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE,
                options.draws_strips() ? D3D_PRIMITIVE_TOPOLOGY_TRIANGLESTRIP : D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST};
      case Topology::TrianglesAdjacency:
        return {D3D12_PRIMITIVE_TOPOLOGY_TYPE_TRIANGLE, D3D_PRIMITIVE_TOPOLOGY_TRIANGLELIST_ADJ};
      default:
        return {D3D12_PRIMITIVE_TOPOLOGY_TYPE_PATCH,
                static_cast<D3D_PRIMITIVE_TOPOLOGY>(D3D_PRIMITIVE_TOPOLOGY_1_CONTROL_POINT_PATCHLIST +
                                                    options.patch_size - 1)};
    }
  }

  void draw() const {
    d3d.commands->IASetPrimitiveTopology(topology().second);
    set_buffers();
    set_targets();
    set_viewports();
    d3d.commands->SetPipelineState(graphics_pipeline());
    d3d.commands->SetGraphicsRootSignature(bindings.root);
    d3d.commands->SetGraphicsRootDescriptorTable(ViewTable, bindings.views.start_for_shaders);
    d3d.commands->SetGraphicsRootDescriptorTable(SamplerTable, bindings.samplers.start_for_shaders);
    for (const Words& runtime_data : scene.runtime_data) {
      d3d.commands->SetGraphicsRootConstantBufferView(RuntimeData, d3d.upload(runtime_data)->GetGPUVirtualAddress());
      if (options.has(Mesh))
        as<ID3D12GraphicsCommandList6>(d3d.commands)->DispatchMesh(kGroups, 1, 1);
      else if (options.indexed)
        d3d.commands->DrawIndexedInstanced(scene.vertices, kInstances, 0, static_cast<INT>(options.first_vertex),
                                           options.first_instance);
      else
        d3d.commands->DrawInstanced(scene.vertices, kInstances, options.first_vertex, options.first_instance);
    }
  }

  Outputs collect() const {
    std::map<size_t, ID3D12Resource*> copies;
    for (size_t index = 0; index < resources.size(); ++index)
      if (scene.resources[index].comparison != Comparison::None)
        copies[index] = d3d.read_back(scene.resources[index], resources[index]);
    d3d.finish();
    Outputs outputs(resources.size());
    for (const auto& [index, copy] : copies) {
      uint32_t* words = nullptr;
      D3D_CHECK(copy->Map(0, nullptr, reinterpret_cast<void**>(&words)));
      outputs[index].assign(words, words + scene.resources[index].words.size());
    }
    return outputs;
  }
};

}  // namespace

void create_pipeline(const Scene& scene, ID3D12Device* device, ID3D12RootSignature* root) {
  Run run{scene, scene.options.dxil, D3D12(device)};
  run.bindings.root = root;
  if (!scene.options.rays.empty())
    create_ray_pipeline(run.d3d, scene.options.rays, root);
  else if (scene.options.has(Compute))
    run.compute_pipeline();
  else
    run.graphics_pipeline();
}

Outputs run_on_device(const Scene& scene, const Shaders& dxil, ID3D12Device* device) {
  Run run{scene, dxil, D3D12(device)};
  for (const Resource& resource : scene.resources) run.resources.push_back(run.d3d.create(resource));
  run.bindings = bind_resources(run.d3d, scene, run.resources);
  if (scene.options.has(Compute) || !scene.options.rays.empty())
    run.dispatch();
  else
    run.draw();
  return run.collect();
}

}  // namespace d3dcheck
