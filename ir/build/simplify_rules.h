// What the files of identities share.
//
// A rule replaces one instruction by at most one, or by fewer operations than it stands for, so it cannot make code
// larger even if what it looks through has other uses. It looks a fixed distance, and what it emits is closer to the
// canonical form, so the builder's recursion is shallow.
#pragma once

#include <optional>
#include <span>

#include "ir/build/builder.h"
#include "ir/build/evaluate.h"

namespace dovetail::ir {

// An instruction's first operands, by value, since emitting moves the code.
struct Match {
  Value x;
  Value y;
  Value z;
  bool precise;
};

inline std::optional<Match> match(const Builder& b, Value value, Op op) {
  const Inst* inst = b.match(value, op);
  if (inst == nullptr) return std::nullopt;
  return Match{inst->operands[0], inst->operands[1], inst->operands[2], (inst->flags & kPrecise) != 0};
}

// The same, if the second operand is a constant.
inline std::optional<Match> match_with_constant(const Builder& b, Value value, Op op) {
  const std::optional<Match> found = match(b, value, op);
  return found && found->y.is_constant() ? found : std::nullopt;
}

// The same as `match`, if the instruction is not precise.
inline std::optional<Match> match_loose(const Builder& b, Value value, Op op) {
  const std::optional<Match> found = match(b, value, op);
  return found && !found->precise ? found : std::nullopt;
}

DOVETAIL_ALWAYS_INLINE double number_of(const Builder& b, Value constant) {
  return to_double(constant.type(), b.bits(constant));
}
inline bool is_number(const Builder& b, Value value, double number) {
  return value.is_constant() && number_of(b, value) == number;
}

// Arithmetic flushes denormals where the shader asks for that, so even x * 1 has a job to do.
inline bool may_drop_operation(const Builder& b) { return b.shader().modes.denorms != DenormMode::Flush; }

// Whether it is a constant that is safe to use in place of its parts: it has not overflowed, underflowed or cancelled.
bool is_normal(const Builder& b, Value value);
// (x * 2) * 3  ->  x * 6, and (2 / x) * 3  ->  6 / x. The caller answers for the rounding.
Value merge_factors(Builder& b, Value x, Value factor);

// For an op on two integers or booleans.
Value simplify_integer(Builder& b, Op op, Value x, Value y);
// For an op whose overload is a float, other than a selection or a conversion.
Value simplify_float(Builder& b, Op op, std::span<const Value> operands);
// The same, where rounding may change.
Value simplify_as_reals(Builder& b, Op op, std::span<const Value> operands);

}  // namespace dovetail::ir
