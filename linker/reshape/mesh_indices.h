// Turns a mesh shader's stores to PrimitiveIndex ports into `emit_indices`, which takes a whole primitive at once.
#pragma once

#include "ir/shader.h"
#include "linker/options.h"

namespace dovetail::linker {

void lower_primitive_indices(ir::Shader& shader, const Options& options);

}  // namespace dovetail::linker
