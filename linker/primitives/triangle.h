// What the rasteriser works out for a triangle, for a shader that draws something else in its place.
#pragma once

#include <array>

#include "linker/pipeline.h"

namespace dovetail::linker {

using PerCorner = std::array<Value, 3>;

struct Triangle {
  std::array<PerCorner, 4> position;  // In D3D12's clip space.
  Value viewport;                     // Absent if the shader does not choose one.
};

Value is_front_facing(const PipelineState& state, Builder& b, const Triangle& triangle);

// The z of each corner, with the state's depth bias.
PerCorner biased_z(const Options& options, Builder& b, const Triangle& triangle);

}  // namespace dovetail::linker
