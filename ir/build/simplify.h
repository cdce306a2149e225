// Algebraic identities, applied by the builder to each arithmetic instruction as it is made.
#pragma once

#include <span>

#include "ir/build/builder.h"

namespace dovetail::ir {

// A cheaper equal of the instruction, or no value. The operands are checked, not all constant, and for a commutative
// op a constant comes last. No rule looks at uses, so an expression comes out the same in every pipeline.
Value simplify(Builder& b, const Inst& head, std::span<const Value> operands);

// Most of a shader is sums and products to which no identity applies, and this tells them at a glance. It must err
// toward false; a test tries the rules on all that it passes.
template <size_t kCount>
bool is_settled(const Builder& b, Op op, std::span<const Value, kCount> operands) {
  if (operands.size() < 2 || operands[0] == operands[1] || !is_float(operands[0].type())) return false;
  if (op == Op::FMin || op == Op::FMax || b.shader().modes.fast_math) return false;
  for (const Value operand : operands) {
    if (operand.is_constant() || b.function()[operand].op == Op::FNeg) return false;
  }
  return true;
}

}  // namespace dovetail::ir
