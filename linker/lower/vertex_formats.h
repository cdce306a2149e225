// Makes the vertex formats that D3D12 lacks, or cannot fetch from where they lie, out of those that it has.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// The value of a vertex attribute's component. It may add input ports, for the data as it is fetched.
Value load_attribute(Builder& b, Port wanted, const VertexConversion& conversion);

constexpr bool converts(const VertexConversion& conversion) {
  using Number = VertexConversion::Number;
  return conversion.piece_bytes != 0 || conversion.swap_red_blue || conversion.components != 4 ||
         conversion.number == Number::UScaled || conversion.number == Number::SScaled;
}

}  // namespace dovetail::linker
