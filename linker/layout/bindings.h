// Gives each resource its place in D3D12: a class, a space and a register, or an entry in a heap table.
// docs/bindings.md has the rules.
#pragma once

#include "linker/pipeline.h"

namespace dovetail::linker {

// Looks only at declarations, so the result does not depend on what optimisation removes.
void assign_bindings(Pipeline& pipeline);
// After the last liveness: fails if the layout does not hold what the stage uses. Registers that a layout gives twice
// are refused where its root signature is written. Also notes the views that the stage needs.
void check_bindings(const Pipeline& pipeline, const Unit& unit);

// The shader's own view of a constant buffer of another stage, if it has one.
ResourceId find_constant_buffer(const Shader& shader, const ir::Resource& other);
// Whether `load`, of `from`'s entry function, reads a fixed row of a constant buffer that `to` may read as well.
bool is_shareable_row(const Pipeline& pipeline, const Shader& from, const Inst& load, const Shader& to);

}  // namespace dovetail::linker
