// Identities of real numbers, which only --fast-math applies to floats. Each drops or moves a rounding, and the comment
// beside it names a shader that would notice.
#include <cmath>
#include <utility>

#include "ir/build/simplify_rules.h"

namespace dovetail::ir {
namespace {

// One constant that can stand for two which are added in turn, or none. Even here the sum must not swallow the smaller,
// which may be what keeps `1 - x + 1e-8` from zero; nor cancel a large first one, which is how some shaders round.
Value merge_addends(Builder& b, Value first, Value second) {
  constexpr double kLargestToCancel = 16;
  constexpr double kTolerance = 0x1p-18;
  const Value merged = b.fadd(first, second);
  if (!is_normal(b, merged) && !is_number(b, merged, 0)) return {};
  const double sum = number_of(b, merged);
  double large = number_of(b, first);
  double small = number_of(b, second);
  if (std::abs(large) > kLargestToCancel && std::abs(sum) < std::abs(large) / 2) return {};
  if (std::abs(large) < std::abs(small)) std::swap(large, small);
  return std::abs(sum - large - small) <= kTolerance * std::abs(small) ? merged : Value();
}

// `(x + 1) - 1` rounds x to a multiple of 2^-23.
Value add_constant(Builder& b, Value x, Value constant) {
  if (const auto sum = match_loose(b, x, Op::FAdd); sum && sum->y.is_constant()) {
    if (const Value merged = merge_addends(b, sum->y, constant)) return b.fadd(sum->x, merged);
  }
  if (const auto difference = match_loose(b, x, Op::FSub); difference && difference->x.is_constant()) {
    if (const Value merged = merge_addends(b, difference->x, constant)) return b.fsub(merged, difference->y);
  }
  return {};
}

// So does `1 - (1 - x)`.
Value subtract_from_constant(Builder& b, Value constant, Value y) {
  if (const auto sum = match_loose(b, y, Op::FAdd); sum && sum->y.is_constant()) {
    if (const Value merged = merge_addends(b, b.fneg(sum->y), constant)) return b.fsub(merged, sum->x);
  }
  if (const auto difference = match_loose(b, y, Op::FSub); difference && difference->x.is_constant()) {
    if (const Value merged = merge_addends(b, b.fneg(difference->x), constant)) return b.fadd(difference->y, merged);
  }
  return {};
}

// `floor(x / 41)` is 1 at 41, but 41 times the rounded reciprocal is less.
Value divide_by_constant(Builder& b, Value x, Value divisor) {
  // A double's quotient is correctly rounded on real hardware, and shaders that use doubles count on it.
  if (x.type() == Type::F64) return {};
  const Value reciprocal = b.fdiv(1.0, divisor);
  return is_normal(b, reciprocal) ? b.fmul(x, reciprocal) : Value();
}

// `log2(exp2(x))` is 0 for a small x, and `sqrt(x) * sqrt(x) - x` measures a rounding.
Value undo(const Builder& b, Value x, Op inverse) {
  const auto inner = match_loose(b, x, inverse);
  return inner ? inner->x : Value();
}

}  // namespace

Value simplify_as_reals(Builder& b, Op op, std::span<const Value> operands) {
  const Value x = operands.front();
  const Value y = operands.back();
  switch (op) {
    case Op::FAdd: return y.is_constant() ? add_constant(b, x, y) : Value();
    case Op::FSub: return x.is_constant() ? subtract_from_constant(b, x, y) : Value();
    // `floor(x * 0.1 * 10)` steps in other places than `floor(x)`.
    case Op::FMul: return y.is_constant() ? merge_factors(b, x, y) : x == y ? undo(b, x, Op::Sqrt) : Value();
    case Op::FDiv: return y.is_constant() ? divide_by_constant(b, x, y) : Value();
    case Op::Exp2: return undo(b, x, Op::Log2);
    case Op::Log2: return undo(b, x, Op::Exp2);
    default: return {};
  }
}

}  // namespace dovetail::ir
