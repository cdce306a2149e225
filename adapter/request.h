// From Vulkan's state at a draw to Dovetail's: the one place where the two are mapped.
#pragma once

#include "adapter/pipeline.h"

namespace dovetail::adapter {

struct Attribute {
  dovetail_vertex_attribute described;
  uint32_t divisor;
};

// All in which two variants of a pipeline may differ. One is made at each draw, so it only points to its lists.
struct Request {
  dovetail_pipeline_state state{};
  dovetail_depth_bias depth_bias{};
  std::span<const Attribute> attributes;
  std::span<const dovetail_viewport> viewports;
};

struct RequestLists {
  std::array<Attribute, kVertexSlots> attributes;
  std::array<dovetail_viewport, DOVETAIL_VK_MAX_VIEWPORTS> viewports;
};

// Whether they differ only in state that is not in `matters`.
bool are_alike(const Request& first, const Request& second, dovetail_state_mask matters);

// The pipeline's values, with those that are dynamic from `set`, which may be null.
dovetail_vk_state values_at_draw(const PipelineObject& pipeline, const dovetail_vk_state* set);

Request make_request(const PipelineObject& pipeline, const dovetail_vk_state& values, RequestLists& lists);

}  // namespace dovetail::adapter
