#include "adapter/pipeline.h"

#include "adapter/request.h"

namespace dovetail::adapter {

struct Variant : dovetail_vk_variant {
  const Variant* older;
  Request request;
  dovetail_state_mask depends_on;
};

namespace {

const Variant* find_variant(const PipelineObject& pipeline, const Request& request) {
  const Variant* variant = pipeline.newest_variant.load(std::memory_order_acquire);
  while (variant != nullptr && !are_alike(variant->request, request, variant->depends_on)) variant = variant->older;
  return variant;
}

Pipeline translate(const PipelineObject& pipeline, const Request& request, dovetail_cache* cache, bool cache_only) {
  std::array<dovetail_vertex_attribute, kVertexSlots> attributes{};
  std::ranges::transform(request.attributes, attributes.begin(), &Attribute::described);
  const dovetail_vk_device_desc& device = pipeline.device->desc;
  dovetail_pipeline_desc desc{.stages = pipeline.stages.data(),
                              .vertex_attributes = attributes.data(),
                              .stage_count = static_cast<uint32_t>(pipeline.stages.size()),
                              .vertex_attribute_count = static_cast<uint32_t>(request.attributes.size()),
                              .cache_only = cache_only ? 1U : 0U,
                              .layout = pipeline.layout != nullptr ? pipeline.layout->layout.get() : nullptr,
                              .cache = cache,
                              .device = device.device,
                              .state = request.state,
                              .options = device.options,
                              .logger = device.logger,
                              .allocator = device.allocator};
  desc.state.viewport_count = static_cast<uint32_t>(request.viewports.size());
  desc.viewports = request.viewports.data();
  desc.depth_bias_factors = &request.depth_bias;
  desc.ray_tracing = pipeline.ray_tracing;
  return Pipeline(create_or_fail(dovetail_pipeline_create, desc));
}

void apply_divisors(std::span<dovetail_input_element> elements, std::span<const Attribute> attributes) {
  for (dovetail_input_element& element : elements) {
    for (const Attribute& attribute : attributes) {
      if (element.per_instance != 0 && attribute.described.binding == element.input_slot) {
        element.instance_step_rate = attribute.divisor;
      }
    }
  }
}

const Variant& get_variant(const PipelineObject& pipeline, const Request& request, dovetail_cache* cache,
                           bool cache_only) {
  if (const Variant* known = find_variant(pipeline, request)) return *known;
  Pipeline translated = translate(pipeline, request, cache, cache_only);
  const Variant* capture = nullptr;
  if (translated->captures_apart != 0) {
    Request discarding = request;
    discarding.state.rasterizer_discard = 1;
    capture = &get_variant(pipeline, discarding, cache, cache_only);
  }

  const std::lock_guard lock(pipeline.adding_variant);
  if (const Variant* known = find_variant(pipeline, request)) return *known;
  // Once a pipeline is made, only this takes from its memory.
  auto& owner = const_cast<PipelineObject&>(pipeline);
  const std::span elements = owner.copy(std::span(translated->input_elements, translated->input_element_count));
  apply_divisors(elements, request.attributes);
  Variant& variant = owner.make_array<Variant>(1)[0];
  variant.request = {request.state, request.depth_bias, owner.copy(request.attributes), owner.copy(request.viewports)};
  variant.depends_on = translated->depends_on | (capture != nullptr ? capture->depends_on : 0);
  variant.capture = capture;
  variant.older = pipeline.newest_variant;
  variant.index = variant.older != nullptr ? variant.older->index + 1 : 0;
  variant.input_elements = elements.data();
  variant.pipeline = translated.release();
  pipeline.newest_variant.store(&variant, std::memory_order_release);
  return variant;
}

}  // namespace

PipelineObject::~PipelineObject() {
  for (const Variant* variant = newest_variant; variant != nullptr; variant = variant->older) {
    dovetail_pipeline_destroy(variant->pipeline);
  }
}

Owned<PipelineObject> start_pipeline(const Device& device, uint64_t flags) {
  Owned<PipelineObject> made = device.make<PipelineObject>();
  made->device = &made->keep(device);
  made->flags = flags;
  return made;
}

const dovetail_vk_variant& translate_first_variant(const PipelineObject& pipeline, dovetail_cache* cache) {
  RequestLists lists;
  return get_variant(pipeline, make_request(pipeline, pipeline.state.values, lists), cache,
                     pipeline.has_flag(VK_PIPELINE_CREATE_FAIL_ON_PIPELINE_COMPILE_REQUIRED_BIT));
}

}  // namespace dovetail::adapter

using namespace dovetail::adapter;

dovetail_status dovetail_vk_get_variant(const dovetail_vk_object* pipeline, dovetail_cache* cache,
                                        const dovetail_vk_state* state, const dovetail_vk_variant** variant,
                                        dovetail_error* error) {
  return guarded(error, [&] {
    required(variant, "variant") = nullptr;
    const auto& given = as<PipelineObject>(pipeline);
    if (given.parts != 0 && given.has_flag(VK_PIPELINE_CREATE_LIBRARY_BIT_KHR)) {
      fail(DOVETAIL_ERROR_INVALID, "a graphics pipeline library has no shaders until it is linked");
    }
    RequestLists lists;
    *variant = &get_variant(given, make_request(given, values_at_draw(given, state), lists), cache, false);
  });
}
