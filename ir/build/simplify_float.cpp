// Identities of floats that keep every value: none drops, adds or reorders a rounding. One that may change the sign of
// a zero, or what becomes of an infinity or a NaN, asks for that freedom and never looks through a precise instruction.
// The others hold bit for bit, since rounding to nearest treats both signs alike.
#include <array>
#include <cmath>

#include "ir/build/float_freedom.h"
#include "ir/build/simplify_rules.h"

namespace dovetail::ir {
namespace {

using enum FloatFreedom;

Value negated(const Builder& b, Value value) {
  const std::optional<Match> negation = match(b, value, Op::FNeg);
  return negation ? negation->x : Value();
}

bool is_power_of_two(const Builder& b, Value constant) {
  int exponent = 0;
  return std::abs(std::frexp(number_of(b, constant), &exponent)) == 0.5;
}

// Whether it is the zero that `saturate` gives, or may stand for it.
bool is_lower_bound(const Builder& b, Value value) {
  return is_number(b, value, 0) && (b.bits(value) == 0 || allows(b, ZeroSign));
}

Value simplify_sum(Builder& b, Value x, Value y) {
  if (const Value subtrahend = negated(b, y)) return b.fsub(x, subtrahend);
  if (const Value subtrahend = negated(b, x)) return b.fsub(y, subtrahend);
  // -0 + 0 is 0, but adding -0 changes nothing.
  return is_number(b, y, 0) && may_drop_operation(b) && (b.bits(y) != 0 || allows(b, ZeroSign)) ? x : Value();
}

Value simplify_difference(Builder& b, Value x, Value y) {
  if (y.is_constant()) return b.fadd(x, b.fneg(y));
  if (const Value addend = negated(b, y)) return b.fadd(x, addend);
  if (x == y && allows(b, Finite)) return b.zero(x.type());
  return is_number(b, x, 0) && allows(b, ZeroSign) && may_drop_operation(b) ? b.fneg(y) : Value();
}

// For a product or a quotient: two negations cancel, and one moves into a constant.
Value cancel_signs(Builder& b, Op op, Value x, Value y) {
  const Value minus_x = negated(b, x);
  const Value minus_y = negated(b, y);
  if (minus_x && (minus_y || y.is_constant())) return b.binary(op, minus_x, b.fneg(y));
  return minus_y && x.is_constant() ? b.binary(op, b.fneg(x), minus_y) : Value();
}

// A power of two moves only the exponent, so two scalings round once if one of them is by such a power. That needs
// room in the exponent: a half has too little, and a shader that scales very far may mean to reach the denormals.
bool rounds_once(const Builder& b, Value scaled, Value factor) {
  constexpr double kFarthest = 0x1p32;
  const auto product = match_with_constant(b, scaled, Op::FMul);
  if (!product || scaled.type() == Type::F16) return false;
  const double first = std::abs(number_of(b, product->y));
  return first <= kFarthest && first >= 1 / kFarthest && (is_power_of_two(b, product->y) || is_power_of_two(b, factor));
}

Value simplify_product(Builder& b, Value x, Value y) {
  if (const Value simpler = cancel_signs(b, Op::FMul, x, y)) return simpler;
  if (const auto magnitude = match(b, x, Op::FAbs); magnitude && x == y) return b.fmul(magnitude->x, magnitude->x);
  if (!y.is_constant()) return {};
  const double number = number_of(b, y);
  if (std::abs(number) == 1 && may_drop_operation(b)) return number == 1 ? x : b.fneg(x);
  if (!allows(b, Finite)) return {};
  if (number == 0) return y;
  return rounds_once(b, x, y) ? merge_factors(b, x, y) : Value();
}

Value simplify_quotient(Builder& b, Value x, Value y) {
  if (const Value simpler = cancel_signs(b, Op::FDiv, x, y)) return simpler;
  if (y.is_constant()) {
    // Only a power of two has an exact reciprocal.
    const Value reciprocal = is_power_of_two(b, y) ? b.fdiv(1.0, y) : Value();
    return is_normal(b, reciprocal) ? b.fmul(x, reciprocal) : Value();
  }
  if (is_number(b, x, 0) && allows(b, Finite)) return x;
  // Vulkan defines the square root by the inverse one, which is thus the closer of two approximations.
  const auto root = match_loose(b, y, Op::Sqrt);
  return root && is_number(b, x, 1) && allows(b, ZeroSign) ? b.unary(Op::Rsqrt, root->x) : Value();
}

Value simplify_negation(Builder& b, Value x) {
  if (const Value original = negated(b, x)) return may_drop_operation(b) ? original : Value();
  if (const auto product = match_loose(b, x, Op::FMul); product && product->y.is_constant()) {
    return b.fmul(product->x, b.fneg(product->y));
  }
  // x - x is 0 either way round.
  const auto difference = match_loose(b, x, Op::FSub);
  return difference && allows(b, ZeroSign) ? b.fsub(difference->y, difference->x) : Value();
}

// A minimum or maximum picks an operand and rounds nothing, so these may be regrouped.
Value simplify_bound(Builder& b, Op op, Value x, Value y) {
  if (x == y) return may_drop_operation(b) ? x : Value();
  if (const auto same = match(b, y, op); same && (same->x == x || same->y == x)) return y;
  if (!y.is_constant()) return {};
  const bool is_max = op == Op::FMax;
  if (const auto same = match_loose(b, x, op); same && same->y.is_constant()) {
    return b.binary(op, same->x, b.binary(op, same->y, y));
  }
  if (b.match(x, Op::Saturate) != nullptr && (is_max ? number_of(b, y) <= 0 : number_of(b, y) >= 1)) return x;
  // Saturate takes NaN to 0, as min(max(x, 0), 1) does; in the other order it would come out as 1.
  if (is_max && !allows(b, Finite)) return {};
  const auto other = is_max ? match_loose(b, x, Op::FMin) : match(b, x, Op::FMax);
  const bool clamps = other && is_lower_bound(b, is_max ? y : other->y) && is_number(b, is_max ? other->y : y, 1);
  return clamps ? b.unary(Op::Saturate, other->x) : Value();
}

// Neither Vulkan nor DXIL promises to fuse these, and with a factor of 0 or ±1 or no addend it would make no
// difference.
Value simplify_mad(Builder& b, Value x, Value y, Value addend) {
  if (x.is_constant()) std::swap(x, y);
  if (!allows(b, ZeroSign)) return {};
  if (is_number(b, addend, 0)) return b.fmul(x, y);
  if (!x.is_constant()) {
    const bool is_trivial = is_number(b, y, 0) || is_number(b, y, 1) || is_number(b, y, -1);
    return is_trivial ? b.fadd(b.fmul(x, y), addend) : Value();
  }
  // A driver that does fuse keeps all of the product of two constants, so it must be exact.
  const bool is_exact = is_power_of_two(b, x) || is_power_of_two(b, y) || is_number(b, x, 0) || is_number(b, y, 0);
  return is_exact || allows(b, Reals) ? b.fadd(b.fmul(x, y), addend) : Value();
}

// Drops the terms that are zero, and spells the sum out if it starts with one that needs no multiplication. The order
// of the sum stays, since it decides what cancels. A later such term, as of a matrix times `vec4(p, 1)`, stays in the
// dot product: a driver that adds from the last term fuses it, and could not if it stood apart.
Value simplify_dot(Builder& b, std::span<const Value> operands) {
  if (!allows(b, Finite)) return {};
  const std::span xs = operands.first(operands.size() / 2);
  const std::span ys = operands.last(xs.size());
  const auto has_factor = [&](size_t i, double n) { return is_number(b, xs[i], n) || is_number(b, ys[i], n); };
  const auto is_trivial = [&](size_t i) {
    return (xs[i].is_constant() && ys[i].is_constant()) || has_factor(i, 1) || has_factor(i, -1);
  };
  std::array<size_t, 4> terms{};
  size_t count = 0;
  for (size_t term = 0; term < xs.size(); ++term) {
    if (!has_factor(term, 0)) terms[count++] = term;
  }
  const Type type = xs[0].type();
  if (count < 2 || is_trivial(terms[0]) || is_trivial(terms[1])) {
    Value sum = b.zero(type);
    for (const size_t term : std::span(terms).first(count)) sum = b.fadd(sum, b.fmul(xs[term], ys[term]));
    return sum;
  }
  if (count == xs.size()) return {};
  std::array<Value, 6> rest{};
  for (size_t i = 0; i < count; ++i) {
    rest[i] = xs[terms[i]];
    rest[count + i] = ys[terms[i]];
  }
  return b.emit(count == 2 ? Op::Dot2 : Op::Dot3, type, std::span(rest).first(2 * count));
}

bool is_whole(const Builder& b, Value value) {
  switch (b.function()[value].op) {
    case Op::RoundEven:
    case Op::Floor:
    case Op::Ceil:
    case Op::RoundZero:
    case Op::UToF:
    case Op::SToF: return true;
    default: return false;
  }
}

// Each of these functions leaves its own results as they are.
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
    default: return {};
  }
}

Value simplify_keeping_values(Builder& b, Op op, std::span<const Value> operands) {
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

}  // namespace

bool is_normal(const Builder& b, Value value) {
  if (!value.is_constant()) return false;
  const Type type = value.type();
  const double smallest = type == Type::F16 ? 0x1p-14 : type == Type::F32 ? 0x1p-126 : 0x1p-1022;
  const double number = number_of(b, value);
  return std::isfinite(number) && std::abs(number) >= smallest;
}

Value merge_factors(Builder& b, Value x, Value factor) {
  if (const auto product = match_loose(b, x, Op::FMul); product && product->y.is_constant()) {
    const Value merged = b.fmul(product->y, factor);
    return is_normal(b, merged) ? b.fmul(product->x, merged) : Value();
  }
  if (const auto quotient = match_loose(b, x, Op::FDiv); quotient && quotient->x.is_constant()) {
    const Value merged = b.fmul(quotient->x, factor);
    return is_normal(b, merged) ? b.fdiv(merged, quotient->y) : Value();
  }
  return {};
}

Value simplify_float(Builder& b, Op op, std::span<const Value> operands) {
  const Value simpler = simplify_keeping_values(b, op, operands);
  return simpler || !allows(b, Reals) ? simpler : simplify_as_reals(b, op, operands);
}

}  // namespace dovetail::ir
