// Takes a position from Vulkan's clip space to D3D12's, as the pipeline's viewports and depth range ask.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

constexpr bool may_flip(Flip flip) { return flip.from_runtime_data || flip.viewports != 0; }
constexpr bool depends_on_viewport(Flip flip) {
  return flip.from_runtime_data || (flip.viewports != 0 && flip.viewports != 0xffff);
}
constexpr bool adjusts_depth(const PipelineState& state) {
  return may_flip(state.flip_z) || state.depth_minus_one_to_one;
}

// `viewport` is absent for a shader that does not choose one.
Value viewport_field(const Options& options, Builder& b, Value viewport, ViewportField field);
Value adjust_y(const Options& options, Builder& b, Value y, Value viewport);
Value adjust_z(const Options& options, Builder& b, Value z, Value w, Value viewport);

}  // namespace dovetail::linker
