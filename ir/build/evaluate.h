// What each arithmetic op computes. Constant folding and the test interpreter share it.
#pragma once

#include <bit>
#include <cstdint>
#include <optional>
#include <span>

#include "ir/op.h"
#include "ir/value.h"

namespace dovetail::ir {

// Scalars are held as their bits, zero-extended. `operand_type` is the type of the first operand and `imm` picks the
// result of a tuple. Returns nothing for an op that is not a plain function of its operands. Results that DXIL leaves
// open (division by zero, a float too large for its integer) are D3D11's.
std::optional<uint64_t> evaluate(Op op, Type overload, Type operand_type, std::span<const uint64_t> operands,
                                 uint32_t imm = 0);

double half_to_double(uint64_t bits);
inline double to_double(Type type, uint64_t bits) {
  if (type == Type::F32) return std::bit_cast<float>(static_cast<uint32_t>(bits));
  return type == Type::F64 ? std::bit_cast<double>(bits) : half_to_double(bits);
}
// Rounds to nearest, ties to even.
uint64_t from_double(Type type, double value);
int64_t to_signed(Type type, uint64_t bits);

}  // namespace dovetail::ir
