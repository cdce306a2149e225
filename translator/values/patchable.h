// Specialization constants whose values are left open until the DXIL is patched.
//
// Constants are declared twice. First they have their values, as in any translation, and types and execution modes are
// built from those. Whatever needs a value at that time or later asks for `Context::fixed`, which fixes every
// specialization constant that went into it. Then the others are declared again as code, with the composites and
// operations that are made of them, at the start of each function.
#pragma once

#include "translator/context.h"

namespace dovetail::translator {

// After a constant's first declaration. `bits` are a scalar's, as SPIR-V has them.
void note_patchable(Context& c, const Instruction& inst, uint64_t bits = 0);

// Whether the id is a constant whose value may yet change.
bool is_patchable(const Context& c, Id id);

// Declares the current unit's again.
void open_patchables(Context& c);

}  // namespace dovetail::translator
