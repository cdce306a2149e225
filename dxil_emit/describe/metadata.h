// The named metadata that describes a DXIL module: versions, resources, signatures and the entry point.
#pragma once

#include "dxil_emit/describe/description.h"
#include "dxil_emit/llvm/module.h"

namespace dovetail::dxil {

void add_metadata(Module& module, const ShaderDescription& description);
void add_library_metadata(Module& module, std::span<const ShaderDescription> shaders, const Flags& flags);

}  // namespace dovetail::dxil
