// Identities of floats. One that may change rounding, a NaN or the sign of a zero asks `may_be_inexact` first, and
// never looks through a precise instruction.
#include <array>
#include <cmath>

#include "ir/build/evaluate.h"
#include "ir/build/simplify_rules.h"

namespace dovetail::ir {
namespace {

double number_of(const Builder& b, Value constant) { return to_double(constant.type(), b.bits(constant)); }
bool is_number(const Builder& b, Value value, double number) {
  return value.is_constant() && number_of(b, value) == number;
}

// Arithmetic flushes denormals where the shader asks for that, so even x * 1 has a job to do.
bool may_drop_operation(const Builder& b) { return b.shader().modes.denorms != DenormMode::Flush; }

std::optional<Match> match_inexact(const Builder& b, Value value, Op op) {
  const std::optional<Match> found = match(b, value, op);
  return found && !found->precise && b.may_be_inexact() ? found : std::nullopt;
}

Value negated(const Builder& b, Value value) {
  const std::optional<Match> negation = match(b, value, Op::FNeg);
  return negation ? negation->x : Value();
}

// Whether a folded constant is safe to use in place of its parts: it has not overflowed, underflowed or cancelled.
bool is_normal(const Builder& b, Value constant) {
  if (!constant.is_constant()) return false;
  const Type type = constant.type();
  const double smallest = type == Type::F16 ? 0x1p-14 : type == Type::F32 ? 0x1p-126 : 0x1p-1022;
  const double number = number_of(b, constant);
  return std::isfinite(number) && std::abs(number) >= smallest;
}

// Emits `op` if the constant operand is normal.
Value with_folded(Builder& b, Op op, Value x, Value y) {
  return is_normal(b, x.is_constant() ? x : y) ? b.binary(op, x, y) : Value();
}

// One constant that can stand for two which are added in turn, or none. The sum must not swallow the smaller, which may
// be what keeps `1 - x + 1e-8` from zero; nor cancel a large first one, which is how some shaders round.
Value merge_addends(Builder& b, Value first, Value second) {
  constexpr double kLargestToCancel = 16;
  constexpr double kTolerance = 0x1p-18;
  const Value merged = b.binary(Op::FAdd, first, second);
  if (!is_normal(b, merged) && !is_number(b, merged, 0)) return {};
  const double sum = number_of(b, merged);
  double large = number_of(b, first);
  double small = number_of(b, second);
  if (std::abs(large) > kLargestToCancel && std::abs(sum) < std::abs(large) / 2) return {};
  if (std::abs(large) < std::abs(small)) std::swap(large, small);
  return std::abs(sum - large - small) <= kTolerance * std::abs(small) ? merged : Value();
}

Value simplify_sum(Builder& b, Value x, Value y) {
  if (const Value subtrahend = negated(b, y)) return b.binary(Op::FSub, x, subtrahend);
  if (const Value subtrahend = negated(b, x)) return b.binary(Op::FSub, y, subtrahend);
  if (!y.is_constant()) return {};
  const double number = number_of(b, y);
  if (number == 0) return may_drop_operation(b) && (std::signbit(number) || b.may_be_inexact()) ? x : Value();
  if (const auto sum = match_inexact(b, x, Op::FAdd); sum && sum->y.is_constant()) {
    if (const Value merged = merge_addends(b, sum->y, y)) return b.binary(Op::FAdd, sum->x, merged);
  }
  if (const auto difference = match_inexact(b, x, Op::FSub); difference && difference->x.is_constant()) {
    if (const Value merged = merge_addends(b, difference->x, y)) return b.binary(Op::FSub, merged, difference->y);
  }
  return {};
}

Value simplify_difference(Builder& b, Value x, Value y) {
  if (y.is_constant()) return b.binary(Op::FAdd, x, b.unary(Op::FNeg, y));
  if (const Value addend = negated(b, y)) return b.binary(Op::FAdd, x, addend);
  if (!b.may_be_inexact()) return {};
  if (x == y) return b.zero(x.type());
  if (!x.is_constant()) return {};
  if (number_of(b, x) == 0 && may_drop_operation(b)) return b.unary(Op::FNeg, y);
  if (const auto sum = match_inexact(b, y, Op::FAdd); sum && sum->y.is_constant()) {
    if (const Value merged = merge_addends(b, b.unary(Op::FNeg, sum->y), x)) return b.binary(Op::FSub, merged, sum->x);
  }
  if (const auto difference = match_inexact(b, y, Op::FSub); difference && difference->x.is_constant()) {
    const Value merged = merge_addends(b, b.unary(Op::FNeg, difference->x), x);
    if (merged) return b.binary(Op::FAdd, difference->y, merged);
  }
  return {};
}

// For a product or a quotient: two negations cancel, and one moves into a constant.
Value cancel_signs(Builder& b, Op op, Value x, Value y) {
  const Value minus_x = negated(b, x);
  const Value minus_y = negated(b, y);
  if (minus_x && (minus_y || y.is_constant())) return b.binary(op, minus_x, b.unary(Op::FNeg, y));
  return minus_y && x.is_constant() ? b.binary(op, b.unary(Op::FNeg, x), minus_y) : Value();
}

Value simplify_product(Builder& b, Value x, Value y) {
  if (const Value simpler = cancel_signs(b, Op::FMul, x, y)) return simpler;
  if (x == y) {
    if (const auto root = match_inexact(b, x, Op::Sqrt)) return root->x;
    if (const auto magnitude = match(b, x, Op::FAbs)) return b.binary(Op::FMul, magnitude->x, magnitude->x);
  }
  if (!y.is_constant()) return {};
  const double number = number_of(b, y);
  if (std::abs(number) == 1 && may_drop_operation(b)) return number == 1 ? x : b.unary(Op::FNeg, x);
  if (number == 0 && b.may_be_inexact()) return y;
  if (const auto product = match_inexact(b, x, Op::FMul); product && product->y.is_constant()) {
    return with_folded(b, Op::FMul, product->x, b.binary(Op::FMul, product->y, y));
  }
  if (const auto quotient = match_inexact(b, x, Op::FDiv); quotient && quotient->x.is_constant()) {
    return with_folded(b, Op::FDiv, b.binary(Op::FMul, quotient->x, y), quotient->y);
  }
  return {};
}

Value simplify_quotient(Builder& b, Value x, Value y) {
  if (const Value simpler = cancel_signs(b, Op::FDiv, x, y)) return simpler;
  if (y.is_constant()) {
    int exponent = 0;
    const bool is_exact = std::abs(std::frexp(number_of(b, y), &exponent)) == 0.5;
    // A double's quotient is correctly rounded on real hardware, and shaders that use doubles count on it.
    if (!is_exact && (!b.may_be_inexact() || x.type() == Type::F64)) return {};
    return with_folded(b, Op::FMul, x, b.binary(Op::FDiv, b.real(x.type(), 1), y));
  }
  if (!b.may_be_inexact() || !x.is_constant()) return {};
  if (number_of(b, x) == 0) return x;
  const auto root = match_inexact(b, y, Op::Sqrt);
  return root && number_of(b, x) == 1 ? b.unary(Op::Rsqrt, root->x) : Value();
}

Value simplify_negation(Builder& b, Value x) {
  if (const Value original = negated(b, x)) return original;
  if (const auto product = match_with_constant(b, x, Op::FMul); product && !product->precise) {
    return b.binary(Op::FMul, product->x, b.unary(Op::FNeg, product->y));
  }
  const auto difference = match_inexact(b, x, Op::FSub);
  return difference && may_drop_operation(b) ? b.binary(Op::FSub, difference->y, difference->x) : Value();
}

Value simplify_bound(Builder& b, Op op, Value x, Value y) {
  if (x == y) return may_drop_operation(b) ? x : Value();
  if (const auto same = match(b, y, op); same && (same->x == x || same->y == x)) return y;
  if (!y.is_constant()) return {};
  const bool is_max = op == Op::FMax;
  if (const auto same = match_with_constant(b, x, op); same && !same->precise) {
    return b.binary(op, same->x, b.binary(op, same->y, y));
  }
  if (b.match(x, Op::Saturate) != nullptr && (is_max ? number_of(b, y) <= 0 : number_of(b, y) >= 1)) return x;
  // Saturate takes NaN to 0, as min(max(x, 0), 1) does; in the other order it would come out as 1.
  const auto other = is_max ? match_inexact(b, x, Op::FMin) : match(b, x, Op::FMax);
  const bool clamps = other && is_number(b, is_max ? y : other->y, 0) && is_number(b, is_max ? other->y : y, 1);
  return clamps ? b.unary(Op::Saturate, other->x) : Value();
}

Value simplify_mad(Builder& b, Value x, Value y, Value addend) {
  if (x.is_constant()) std::swap(x, y);
  if (!b.may_be_inexact()) return {};
  if (is_number(b, addend, 0)) return b.binary(Op::FMul, x, y);
  const bool is_trivial = x.is_constant() || is_number(b, y, 0) || is_number(b, y, 1) || is_number(b, y, -1);
  return is_trivial ? b.binary(Op::FAdd, b.binary(Op::FMul, x, y), addend) : Value();
}

// Takes the terms that need no multiplication out of a dot product.
Value simplify_dot(Builder& b, std::span<const Value> operands) {
  if (!b.may_be_inexact()) return {};
  const size_t terms = operands.size() / 2;
  const auto is_trivial = [&](size_t term) {
    const Value x = operands[term];
    const Value y = operands[terms + term];
    if (x.is_constant() == y.is_constant()) return x.is_constant();
    const double factor = std::abs(number_of(b, x.is_constant() ? x : y));
    return factor == 0 || factor == 1;
  };
  std::array<size_t, 4> kept{};
  size_t count = 0;
  for (size_t term = 0; term < terms; ++term) {
    if (!is_trivial(term)) kept[count++] = term;
  }
  if (count == terms) return {};

  std::array<Value, 8> rest{};
  for (size_t i = 0; i < count; ++i) {
    rest[i] = operands[kept[i]];
    rest[count + i] = operands[terms + kept[i]];
  }
  constexpr std::array kOps = {Op::FMul, Op::Dot2, Op::Dot3};
  const Type type = operands[0].type();
  Value sum = count == 0 ? b.zero(type) : b.emit(kOps[count - 1], type, std::span(rest).first(2 * count));
  for (size_t term = 0; term < terms; ++term) {
    if (is_trivial(term)) sum = b.binary(Op::FAdd, sum, b.binary(Op::FMul, operands[term], operands[terms + term]));
  }
  return sum;
}

bool is_whole(const Builder& b, Value value) {
  const Op op = b.function()[value].op;
  return (op >= Op::RoundEven && op <= Op::RoundZero) || op == Op::UToF || op == Op::SToF;
}

Value simplify_function(Builder& b, Op op, Value x) {
  if (!x.is_instruction()) return {};
  switch (op) {
    case Op::FNeg: return simplify_negation(b, x);
    case Op::FAbs:
      if (const Value original = negated(b, x)) return b.unary(op, original);
      return b.match(x, op) != nullptr || b.match(x, Op::Saturate) != nullptr ? x : Value();
    case Op::Saturate:
      if (const auto bound = match(b, x, Op::FMax); bound && is_number(b, bound->y, 0)) return b.unary(op, bound->x);
      return b.match(x, op) != nullptr ? x : Value();
    case Op::RoundEven:
    case Op::Floor:
    case Op::Ceil:
    case Op::RoundZero: return is_whole(b, x) ? x : Value();
    case Op::Exp2:
    case Op::Log2: {
      const auto inverse = match_inexact(b, x, op == Op::Exp2 ? Op::Log2 : Op::Exp2);
      return inverse ? inverse->x : Value();
    }
    default: return {};
  }
}

}  // namespace

Value simplify_float(Builder& b, Op op, std::span<const Value> operands) {
  switch (op) {
    case Op::FAdd: return simplify_sum(b, operands[0], operands[1]);
    case Op::FSub: return simplify_difference(b, operands[0], operands[1]);
    case Op::FMul: return simplify_product(b, operands[0], operands[1]);
    case Op::FDiv: return simplify_quotient(b, operands[0], operands[1]);
    case Op::FMax:
    case Op::FMin: return simplify_bound(b, op, operands[0], operands[1]);
    case Op::FMad: return simplify_mad(b, operands[0], operands[1], operands[2]);
    case Op::Dot2:
    case Op::Dot3:
    case Op::Dot4: return simplify_dot(b, operands);
    default: return operands.size() == 1 ? simplify_function(b, op, operands[0]) : Value();
  }
}

}  // namespace dovetail::ir
