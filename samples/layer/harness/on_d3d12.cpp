// The scene's commands go to the layer. This file is the rest of that layer: the device, memory and attachments.
#include <cstdio>
#include <list>
#include <vector>

#include "samples/layer/harness/harness.h"
#include "samples/layer/layer.h"
#include "samples/layer/objects.h"
#include "tests/d3dcheck/container.h"
#include "tests/d3dcheck/d3d12_device.h"
#include "tests/d3dcheck/linkage.h"
#include "tests/d3dcheck/vkd3d_device.h"

namespace harness {
namespace {

using d3dcheck::check_result;
using d3dcheck::Kind;
using d3dcheck::Resource;

// vkd3d misreads some valid bitcode, so each container is re-encoded as the checker does it.
class Vkd3dDevice : public VkDevice_T {
 public:
  void report(const char* message) override { std::fprintf(stderr, "layer: %s\n", message); }

  HRESULT create_state(D3D12_GRAPHICS_PIPELINE_STATE_DESC desc, ID3D12PipelineState** state) override {
    std::vector<std::string> stages;
    for (D3D12_SHADER_BYTECODE* shader : {&desc.VS, &desc.HS, &desc.DS, &desc.GS, &desc.PS}) {
      if (shader->BytecodeLength != 0) stages.push_back(reencode(*shader));
    }
    d3dcheck::check_linkage(stages);  // Windows would match the signatures, and vkd3d does not.
    return VkDevice_T::create_state(desc, state);
  }

  HRESULT create_state(D3D12_COMPUTE_PIPELINE_STATE_DESC desc, ID3D12PipelineState** state) override {
    reencode(desc.CS);
    return VkDevice_T::create_state(desc, state);
  }

 private:
  const std::string& reencode(D3D12_SHADER_BYTECODE& shader) {
    const std::string original(static_cast<const char*>(shader.pShaderBytecode), shader.BytecodeLength);
    const std::string& container = containers_.emplace_back(d3dcheck::prepare_container(original, true));
    shader = {container.data(), container.size()};
    return container;
  }

  std::list<std::string> containers_;
};

layer::FreeDescriptors all_of(const d3dcheck::DescriptorHeap& heap) {
  return {{heap[0], heap.heap->GetGPUDescriptorHandleForHeapStart(), heap.stride}, scene::kPoolSize};
}

class OnD3D12 : public scene::Driver {
 public:
  OnD3D12() {
#define HARNESS_ASSIGN(command, function) command = layer::function;
    SCENE_COMMANDS(HARNESS_ASSIGN)
#undef HARNESS_ASSIGN
    device = &device_;
    commands = &commands_;
    pool = &pool_;
    sampler = &sampler_;

    device_.d3d12 = d3d_.device;
    layer::start_device(device,
                        {.max_shader_model = DOVETAIL_VERSION_OF(6, 5)});  // vkd3d lacks the resource handles of 6.6.
    const auto views = d3d_.descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_CBV_SRV_UAV, scene::kPoolSize);
    const auto samplers = d3d_.descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_SAMPLER, scene::kPoolSize);
    pool_ = {all_of(views), all_of(samplers)};
    ID3D12DescriptorHeap* heaps[] = {views.heap, samplers.heap};
    d3d_.commands->SetDescriptorHeaps(2, heaps);
  }

  VkBuffer buffer(scene::BufferUse use, const scene::Words& contents) override {
    ID3D12Resource* made = d3d_.create(describe_buffer(use, contents));
    if (use == scene::BufferUse::ReadOnlyStorage) make_read_only(made);
    return &buffers_.emplace_back(VkBuffer_T{made, contents.size() * 4});
  }

  VkImageView texture(const char* format, uint32_t size, const scene::Words& texels) override {
    Resource image = describe_image(Kind::Texture, format, size, size);
    image.words = texels;
    return view(image);
  }

  VkImageView storage_image(const char* format, uint32_t size) override {
    return view(describe_image(Kind::StorageImage, format, size, size));
  }

  void finish_writing(VkImageView image) override { make_read_only(image->resource); }

  void begin_rendering() override {
    const D3D12_CPU_DESCRIPTOR_HANDLE colour = d3d_.descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_RTV, 1)[0];
    const D3D12_CPU_DESCRIPTOR_HANDLE depth = d3d_.descriptor_heap(D3D12_DESCRIPTOR_HEAP_TYPE_DSV, 1)[0];
    const D3D12_DEPTH_STENCIL_VIEW_DESC depth_view{DXGI_FORMAT_D32_FLOAT, D3D12_DSV_DIMENSION_TEXTURE2DMS};
    colour_ = d3d_.create(colour_target_);
    d3d_.device->CreateRenderTargetView(colour_, nullptr, colour);
    d3d_.device->CreateDepthStencilView(d3d_.create(describe_target(Kind::DepthTarget)), &depth_view, depth);
    d3d_.commands->ClearDepthStencilView(depth, D3D12_CLEAR_FLAG_DEPTH, 1, 0, 0, nullptr);
    d3d_.commands->OMSetRenderTargets(1, &colour, FALSE, &depth);
  }

  scene::Words finish() override {
    ID3D12Resource* copy = d3d_.read_back(colour_target_, colour_);
    d3d_.finish();
    uint32_t* pixels = nullptr;
    D3D_CHECK(copy->Map(0, nullptr, reinterpret_cast<void**>(&pixels)));
    return {pixels, pixels + colour_target_.words.size()};
  }

 private:
  VkImageView view(const Resource& image) {
    return &views_.emplace_back(VkImageView_T{d3d_.create(image), static_cast<DXGI_FORMAT>(image.image.format->dxgi)});
  }

  void make_read_only(ID3D12Resource* storage) const {
    d3d_.transition(storage, D3D12_RESOURCE_STATE_UNORDERED_ACCESS,
                    D3D12_RESOURCE_STATE_PIXEL_SHADER_RESOURCE | D3D12_RESOURCE_STATE_NON_PIXEL_SHADER_RESOURCE);
  }

  d3dcheck::D3D12 d3d_{d3dcheck::create_vkd3d_device()};
  Vkd3dDevice device_;
  VkCommandBuffer_T commands_{d3d_.commands};
  VkDescriptorPool_T pool_;
  VkSampler_T sampler_{{.Filter = D3D12_FILTER_MIN_MAG_MIP_LINEAR,
                        .AddressU = D3D12_TEXTURE_ADDRESS_MODE_WRAP,
                        .AddressV = D3D12_TEXTURE_ADDRESS_MODE_WRAP,
                        .AddressW = D3D12_TEXTURE_ADDRESS_MODE_WRAP,
                        .MaxLOD = D3D12_FLOAT32_MAX}};
  std::list<VkBuffer_T> buffers_;
  std::list<VkImageView_T> views_;
  Resource colour_target_ = describe_target(Kind::ColourTarget);
  ID3D12Resource* colour_ = nullptr;
};

}  // namespace

std::unique_ptr<scene::Driver> open_d3d12() { return std::make_unique<OnD3D12>(); }

}  // namespace harness
