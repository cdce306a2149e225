// A stage's forward copy. It replaces all that is Vulkan's or the pipeline's with what D3D12 has, while the
// copier and the builder optimise.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Requires the unit's first liveness and its sources.
void lower(const Pipeline& pipeline, Unit& unit);

}  // namespace dovetail::linker
