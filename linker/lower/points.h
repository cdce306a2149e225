// Points. D3D12's are one pixel wide and have no coordinates, so both must be made.
//
// A fragment shader's PointCoord is `varying.xy + varying.z * FragCoord.xy`. The corners of an expanded point carry
// their coordinates, and a z of 0. A one-pixel point carries a half less its place in the window, and a z of 1.
#pragma once

#include <array>

#include "linker/pipeline.h"

namespace dovetail::linker {

using Position = std::array<Value, 4>;

// The component of PointCoord that is the varying's z. It crosses only to or from a stage that is not known.
constexpr uint8_t kPixelWeight = 2;

// Whether the primitives that leave the last stage before the rasteriser are known to be points.
bool draws_points(const PipelineState& state, const Shader& last);
// Whether the shader stores a PointSize that is not the constant 1.
bool may_size_points(const Shader& shader);

// The varying's component for a one-pixel point at `position`, in D3D12's clip space.
Value single_pixel_coordinate(const Options& options, Builder& b, const Position& position, uint32_t axis);
// The corner of the point's square at which PointCoord's component along `axis` is `far ? 1 : 0`.
Value point_corner(const Options& options, Builder& b, const Position& position, Value size, uint32_t axis, bool far);

}  // namespace dovetail::linker
