// Alpha-to-coverage and alpha-to-one. D3D12 lacks the second, and turns the first off for a shader that writes its own
// coverage (D3D11.3 functional specification, 17.18). In both cases the shader makes the mask from the alpha.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Whether the output is one of the floats whose alpha these two act on.
constexpr bool is_first_colour(const Port& port) {
  return port.built_in == BuiltIn::None && port.location == 0 && port.blend_index == 0 && port.type == Type::F32;
}

// Requires a fragment shader's forward copy.
void lower_coverage(const Pipeline& pipeline, Unit& fragment);

}  // namespace dovetail::linker
