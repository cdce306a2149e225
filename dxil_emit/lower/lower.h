// IR to LLVM instructions: one walk over the live code, which also notes what each emitted instruction asks of the
// device. Where the validator would reject a constant that SPIR-V allows, the result is undefined or known anyway, and
// lowering puts something valid in its place.
#pragma once

#include "dxil_emit/lower/context.h"

namespace dovetail::dxil {

// Adds the shader's functions and variables to the module, and completes its description.
void lower_shader(ModuleContext& module, ShaderDescription& description);

}  // namespace dovetail::dxil
