// Algebraic identities, applied by the builder to each arithmetic instruction as it is made.
#pragma once

#include <span>

#include "ir/function.h"

namespace dovetail::ir {

class Builder;

// A cheaper equal of the instruction, or no value. The operands are checked, not all constant, and for a commutative
// op a constant comes last. No rule looks at uses, so an expression comes out the same in every pipeline.
Value simplify(Builder& b, const Inst& head, std::span<const Value> operands);

}  // namespace dovetail::ir
