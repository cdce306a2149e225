// Storage images and texel buffers that declare no format. D3D12 defines a load from a UAV only if the shader declares
// the view's kind of number: float, UNORM or SNORM (Microsoft's "Typed unordered access view loads").
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

constexpr bool holds_floats_of_any_format(const ir::Resource& resource) {
  return resource.format == ir::TexelFormat::Unknown && resource.component_type == ir::ComponentType::F32;
}

// After the last liveness: marks each such UAV that the stage loads from, and adds a notice.
void note_loads_without_format(const Unit& unit, Result& result);

}  // namespace dovetail::linker
