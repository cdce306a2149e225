// A pipeline: all that its create-info said, and the variants that have been translated from that.
#pragma once

#include <mutex>

#include "adapter/layouts.h"
#include "adapter/state.h"

namespace dovetail::adapter {

struct Variant;

struct PipelineObject : ObjectOf<VK_OBJECT_TYPE_PIPELINE> {
  using ObjectOf::ObjectOf;
  ~PipelineObject() override;
  static constexpr const char* kName = "VkPipeline";

  void add_stage(const dovetail_stage_desc& stage) {
    stages.push_back(stage);
    stage_mask |= stage.stage;
  }

  bool has_flag(uint64_t flag) const { return (flags & flag) != 0; }

  const Device* device = nullptr;
  uint64_t flags = 0;
  std::pmr::vector<dovetail_stage_desc> stages{&memory};
  dovetail_stage stage_mask = 0;
  const PipelineLayout* layout = nullptr;
  Parts parts = 0;  // None unless it is a graphics pipeline.
  GraphicsState state;
  const dovetail_ray_tracing_desc* ray_tracing = nullptr;

  // A list that only grows, so that readers need no lock.
  mutable std::atomic<const Variant*> newest_variant = nullptr;
  mutable std::mutex adding_variant;
};

Owned<PipelineObject> start_pipeline(const Device& device, uint64_t flags);

// Translates the variant that is guessed, unless the flags forbid that and the cache lacks it.
const dovetail_vk_variant& translate_first_variant(const PipelineObject& pipeline, dovetail_cache* cache);

}  // namespace dovetail::adapter
