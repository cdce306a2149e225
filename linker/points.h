// Points. D3D12's are one pixel wide and have no coordinates, so both must be made.
#pragma once

#include <array>

#include "linker/pipeline.h"

namespace dovetail::linker {

using Position = std::array<Value, 4>;

// Whether the primitives that leave the last stage before the rasteriser are known to be points.
bool draws_points(const PipelineState& state, const Shader& last);
// Whether the shader stores a PointSize that is not the constant 1.
bool may_size_points(const Shader& shader);

// PointCoord's component for the one pixel that a point at `position`, in D3D12's clip space, covers.
Value single_pixel_coordinate(const Options& options, Builder& b, const Position& position, uint32_t axis);
// The corner of the point's square at which PointCoord's component along `axis` is `far ? 1 : 0`.
Value point_corner(const Options& options, Builder& b, const Position& position, Value size, uint32_t axis, bool far);

}  // namespace dovetail::linker
