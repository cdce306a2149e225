// Vulkan's sampler YCbCr conversion, with implicit chroma reconstruction. Each plane is a texture of its own, whose
// descriptor follows that of the plane before.
#pragma once

#include "linker/sampling/sample.h"

namespace dovetail::linker {

// `operands` are those of `inst`, and name the first plane.
Texel sample_ycbcr(Builder& b, const Inst& inst, std::span<Value> operands, const YcbcrConversion& conversion);

}  // namespace dovetail::linker
