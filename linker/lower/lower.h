// A stage's forward copy. It replaces all that is Vulkan's or the pipeline's with what D3D12 has, while the
// copier and the builder optimise.
#pragma once

#include "ir/transform/copier.h"
#include "linker/pipeline.h"

namespace dovetail::linker {

ir::CopyOptions copy_options(const Options& options);

// Empties one of the shader's functions, for a builder to fill, and returns what it held.
ir::Function take_function(Shader& shader, uint32_t index);

// Requires the unit's first liveness and its sources.
void lower(const Pipeline& pipeline, Unit& unit);

}  // namespace dovetail::linker
