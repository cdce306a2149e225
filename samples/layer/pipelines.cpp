// From Vulkan's create-infos to a pipeline state, with one call of Dovetail for each pipeline.
#include <bit>
#include <span>

#include "samples/layer/failure.h"
#include "samples/layer/fixed_function.h"
#include "samples/layer/layer.h"
#include "samples/layer/layouts.h"

namespace layer {
namespace {

// A pipeline that lacks only its pipeline state. No state is dynamic here, so it has one variant.
template <class Create, class Info>
VkPipeline_T translate(VkDevice device, VkPipelineCache cache, Create create, const Info& info,
                       const dovetail_vk_variant** variant) {
  VkPipeline_T pipeline{adapt(create, device->object.get(), cache != nullptr ? cache->cache.get() : nullptr, &info)};
  dovetail_vk_get_variant(pipeline.object.get(), nullptr, nullptr, variant, nullptr);
  pipeline.translated = (*variant)->pipeline;
  if (pipeline.translated->uses_layout_root_signature != 0) {
    info.layout->root_signature->AddRef();
    pipeline.root_signature.reset(info.layout->root_signature.get());
  } else {
    pipeline.root_signature = create_root_signature(device, *pipeline.translated->root_signature);
  }
  return pipeline;
}

D3D12_SHADER_BYTECODE bytecode(const dovetail_pipeline& translated, dovetail_stage stage) {
  return std::bit_cast<D3D12_SHADER_BYTECODE>(dovetail_pipeline_bytecode(&translated, stage));
}

template <class Desc>
Com<ID3D12PipelineState> create_state(VkDevice device, const Desc& desc) {
  ID3D12PipelineState* state = nullptr;
  check(device->create_state(desc, &state), "creating the pipeline state");
  return Com<ID3D12PipelineState>(state);
}

VkPipeline_T create_pipeline(VkDevice device, VkPipelineCache cache, const VkGraphicsPipelineCreateInfo& info) {
  D3D12_GRAPHICS_PIPELINE_STATE_DESC desc = describe_fixed_function(info);
  const dovetail_vk_variant* variant = nullptr;
  VkPipeline_T pipeline = translate(device, cache, dovetail_vk_create_graphics_pipeline, info, &variant);
  const dovetail_pipeline& translated = *pipeline.translated;
  desc.pRootSignature = pipeline.root_signature.get();
  desc.VS = bytecode(translated, DOVETAIL_STAGE_VERTEX);
  desc.HS = bytecode(translated, DOVETAIL_STAGE_TESS_CONTROL);
  desc.DS = bytecode(translated, DOVETAIL_STAGE_TESS_EVAL);
  desc.GS = bytecode(translated, DOVETAIL_STAGE_GEOMETRY);
  desc.PS = bytecode(translated, DOVETAIL_STAGE_FRAGMENT);
  desc.InputLayout = {reinterpret_cast<const D3D12_INPUT_ELEMENT_DESC*>(variant->input_elements),
                      translated.input_element_count};
  pipeline.state = create_state(device, desc);
  pipeline.draw = describe_draw_state(info);
  return pipeline;
}

VkPipeline_T create_pipeline(VkDevice device, VkPipelineCache cache, const VkComputePipelineCreateInfo& info) {
  const dovetail_vk_variant* variant = nullptr;
  VkPipeline_T pipeline = translate(device, cache, dovetail_vk_create_compute_pipeline, info, &variant);
  const D3D12_COMPUTE_PIPELINE_STATE_DESC desc{pipeline.root_signature.get(),
                                               bytecode(*pipeline.translated, DOVETAIL_STAGE_COMPUTE)};
  pipeline.state = create_state(device, desc);
  return pipeline;
}

// One failure does not stop the others.
template <class Info>
VkResult create_pipelines(VkDevice device, VkPipelineCache cache, std::span<const Info> infos, VkPipeline* pipelines) {
  VkResult worst = VK_SUCCESS;
  for (const Info& info : infos) {
    const VkResult result = create_handle(device, pipelines++, [&] {
      refuse_if(info.flags != 0, "pipeline creation flags");
      return create_pipeline(device, cache, info);
    });
    if (result != VK_SUCCESS) worst = result;
  }
  return worst;
}

}  // namespace

VkResult create_shader_module(VkDevice device, const VkShaderModuleCreateInfo* info, Allocator,
                              VkShaderModule* module) {
  return create_handle(device, module, [&] {
    return VkShaderModule_T{adapt(dovetail_vk_create_shader_module, device->object.get(), info)};
  });
}

// Vulkan lets a cache start empty. A layer that saves caches gives pInitialData to dovetail_cache_load.
VkResult create_pipeline_cache(VkDevice device, const VkPipelineCacheCreateInfo* /*info*/, Allocator,
                               VkPipelineCache* cache) {
  return create_handle(device, cache, [] { return VkPipelineCache_T{dovetail::create(dovetail_cache_desc{})}; });
}

VkResult create_graphics_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                   const VkGraphicsPipelineCreateInfo* infos, Allocator, VkPipeline* pipelines) {
  return create_pipelines(device, cache, std::span(infos, count), pipelines);
}

VkResult create_compute_pipelines(VkDevice device, VkPipelineCache cache, uint32_t count,
                                  const VkComputePipelineCreateInfo* infos, Allocator, VkPipeline* pipelines) {
  return create_pipelines(device, cache, std::span(infos, count), pipelines);
}

}  // namespace layer
