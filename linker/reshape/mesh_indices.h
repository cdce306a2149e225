// Turns a mesh shader's stores to PrimitiveIndex ports into `emit_indices`, which takes a whole primitive at once.
#pragma once

#include "ir/shader.h"

namespace dovetail::linker {

void lower_primitive_indices(ir::Shader& shader, bool optimise);

}  // namespace dovetail::linker
