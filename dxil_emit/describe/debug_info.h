// What DXC writes for -Zi, as far as SPIR-V has it: the source text, and a line for each instruction.
#pragma once

#include "dxil_emit/llvm/module.h"
#include "ir/source_map.h"

namespace dovetail::dxil {

// The bodies must have been lowered with `records_origins`. From now on the module is written with their locations.
void add_debug_info(Module& module, const ir::SourceMap& source);

}  // namespace dovetail::dxil
