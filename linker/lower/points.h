// Points. D3D12's are one pixel wide and have no coordinates, so both must be made.
//
// A fragment shader's PointCoord is `varying.xy + varying.z * FragCoord.xy`. The corners of an expanded point carry
// their coordinates, and a z of 0. A one-pixel point carries a half less its place in the window, and a z of 1.
#pragma once

#include <array>

#include "linker/pipeline.h"

namespace dovetail::linker {

struct Point {
  std::array<Value, 4> position;  // In D3D12's clip space.
  Value viewport;                 // Absent if the shader does not choose one.
};

// The component of PointCoord that is the varying's z. It crosses only to or from a stage that is not known.
constexpr uint8_t kPixelWeight = 2;

// Whether the primitives that leave the last stage before the rasteriser are known to be points.
bool draws_points(const PipelineState& state, const Shader& last);
// Whether the shader stores a PointSize that is not the constant 1.
bool may_size_points(const Shader& shader);
// Whether the last stage before the rasteriser must write the varying.
bool needs_point_coordinates(const PipelineState& state, const Unit& unit);

// The size that Vulkan would draw, in pixels. `given` may be absent.
Value clamped_point_size(const PipelineState& state, Builder& b, Value given);
// The varying's component for a one-pixel point.
Value single_pixel_coordinate(const Options& options, Builder& b, const Point& point, uint32_t axis);
// The corner of the point's square at which PointCoord's component along `axis` is `far ? 1 : 0`.
Value point_corner(const Options& options, Builder& b, const Point& point, Value size, uint32_t axis, bool far);

}  // namespace dovetail::linker
