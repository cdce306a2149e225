// Applies a scalar function to each component of an instruction's operands, which start at word `first`.
#pragma once

#include "translator/context.h"

namespace dovetail::translator {

template <uint32_t kOperands, class Compute>
void componentwise(Context& c, const Instruction& inst, uint32_t first, Compute&& compute) {
  const Type& type = c.type(inst.result_type());
  std::array<const Value*, kOperands> operands{};
  for (uint32_t k = 0; k < kOperands; ++k) operands[k] = c.operand(inst[first + k], type.scalars).values;
  const std::span<Value> results = c.new_scalars(type.scalars);
  for (uint32_t i = 0; i < results.size(); ++i) {
    if constexpr (kOperands == 1) {
      results[i] = compute(operands[0][i]);
    } else if constexpr (kOperands == 2) {
      results[i] = compute(operands[0][i], operands[1][i]);
    } else {
      results[i] = compute(operands[0][i], operands[1][i], operands[2][i]);
    }
  }
  c.define(inst.result(), type, results.data());
}

}  // namespace dovetail::translator
