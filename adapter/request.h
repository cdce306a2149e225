// From Vulkan's state at a draw to Dovetail's: the one place where the two are mapped.
#pragma once

#include "adapter/pipeline.h"

namespace dovetail::adapter {

struct Attribute {
  dovetail_vertex_attribute described;
  uint32_t divisor;
};

// All in which two variants of a pipeline may differ.
struct Request {
  std::span<const Attribute> attributes() const { return {attribute_room.data(), attribute_count}; }

  dovetail_pipeline_state state;
  uint32_t attribute_count;
  std::array<Attribute, kVertexSlots> attribute_room;
};

// The pipeline's values, with those that are dynamic from `set`, which may be null.
dovetail_vk_state values_at_draw(const PipelineObject& pipeline, const dovetail_vk_state* set);

Request make_request(const PipelineObject& pipeline, const dovetail_vk_state& values);

}  // namespace dovetail::adapter
