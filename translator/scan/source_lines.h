// A module's source text and lines, from OpSource and OpLine or from NonSemantic.Shader.DebugInfo.100.
//
// Translation never looks at these, so they are read apart, when an error or debug information asks for them.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "ir/source_map.h"

namespace dovetail::translator {

// Adds what can be read of any bytes; damage only ends that early. Add the stage's own module first, as library 0, and
// then the libraries in order.
void map_source(std::span<const std::byte> module, uint32_t library, ir::SourceMap& map);

}  // namespace dovetail::translator
