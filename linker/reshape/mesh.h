// Brings mesh and task shaders into the shape that DXIL demands.
#pragma once

#include "ir/shader.h"
#include "linker/options.h"

namespace dovetail::linker {

// Call these after the stage's forward copy and before its last liveness. Only the entry function may hold
// `set_mesh_counts` and `dispatch_mesh`. Ports keep their numbers; arrays may be added.

// Leaves exactly one `set_mesh_counts`, which dominates every store of an output, and turns all stores to
// PrimitiveIndex ports into `emit_indices`. Those ports must be `needed` until then, and get no signature element.
void legalise_mesh(ir::Shader& shader, const Options& options);

// Leaves exactly one `dispatch_mesh`, which every path reaches.
void legalise_task(ir::Shader& shader, const Options& options);

}  // namespace dovetail::linker
