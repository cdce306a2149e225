// Identities of integers and booleans. All are exact.
#include <algorithm>
#include <array>
#include <bit>

#include "ir/build/simplify_rules.h"

namespace dovetail::ir {
namespace {

// The bits of a value that may be set, looking through at most `kDepth` instructions.
template <uint32_t kDepth>
uint64_t possible_bits(const Builder& b, Value value) {
  if (value.is_constant()) return b.bits(value);
  const uint64_t all = all_ones(value.type());
  if constexpr (kDepth > 0) {
    const Inst& inst = b.function()[value];
    const auto of = [&](size_t operand) { return possible_bits<kDepth - 1>(b, inst.operands[operand]); };
    const auto from_lowest = [all](uint64_t bits) { return (bits | (0 - bits)) & all; };
    const bool by_constant = inst.operands[1].is_constant();
    switch (inst.op) {
      case Op::And: return of(0) & of(1);
      case Op::Or:
      case Op::Xor: return of(0) | of(1);
      case Op::Select: return of(1) | of(2);
      case Op::ZExt: return of(0);
      case Op::IAdd: return from_lowest(of(0) | of(1));
      case Op::IMul: return from_lowest(of(1));
      case Op::Shl: return by_constant ? of(0) << (of(1) & (bit_width(inst.type) - 1)) & all : all;
      case Op::LShr: return by_constant ? of(0) >> (of(1) & (bit_width(inst.type) - 1)) : all;
      default: break;
    }
  }
  return all;
}

Value integer_negated(const Builder& b, Value value) {
  const auto difference = match(b, value, Op::ISub);
  return difference && b.known_bits(difference->x) == 0U ? difference->y : Value();
}

bool is_inverse(const Builder& b, Value x, Value of) {
  const auto inverse = match_with_constant(b, x, Op::Xor);
  return inverse && inverse->x == of && b.bits(inverse->y) == all_ones(x.type());
}

// not (a < b)  ->  b <= a, and so on. For floats, ordered and unordered change places.
Value invert_comparison(Builder& b, Value value) {
  struct Pair {
    Op op;
    Op inverse;
  };
  static constexpr std::array<Pair, 7> kPairs = {{{Op::IEq, Op::INe},
                                                  {Op::ULt, Op::ULe},
                                                  {Op::SLt, Op::SLe},
                                                  {Op::FOEq, Op::FUNe},
                                                  {Op::FONe, Op::FUEq},
                                                  {Op::FOLt, Op::FULe},
                                                  {Op::FOLe, Op::FULt}}};
  const Inst compare = b.function()[value];
  for (const auto& [op, inverse] : kPairs) {
    if (compare.op != op && compare.op != inverse) continue;
    return b.emit(compare.op == op ? inverse : op, compare.type, {compare.operands[1], compare.operands[0]}, 0,
                  compare.flags);
  }
  return {};
}

Value multiply_by_constant(Builder& b, Value x, uint64_t factor) {
  const Type type = x.type();
  if (factor == 0) return b.zero(type);
  if (std::has_single_bit(factor))
    return b.binary(Op::Shl, x, b.constant(type, static_cast<uint64_t>(std::countr_zero(factor))));
  if (const auto shift = match_with_constant(b, x, Op::Shl)) {
    return b.binary(Op::IMul, shift->x, b.binary(Op::Shl, b.constant(type, factor), shift->y));
  }
  return factor == all_ones(type) ? b.binary(Op::ISub, b.zero(type), x) : Value();
}

Value shift_by_constant(Builder& b, Op op, Value x, Value count) {
  const Type type = x.type();
  const uint64_t width = bit_width(type);
  if (b.bits(count) == 0) return x;
  if (b.bits(count) >= width) return {};
  if (const auto inner = match_with_constant(b, x, op); inner && b.bits(inner->y) < width) {
    const uint64_t total = b.bits(inner->y) + b.bits(count);
    if (total >= width && op != Op::AShr) return b.zero(type);
    return b.binary(op, inner->x, b.constant(type, std::min(total, width - 1)));
  }
  if (const auto product = match_with_constant(b, x, Op::IMul); product && op == Op::Shl) {
    return b.binary(Op::IMul, product->x, b.binary(Op::Shl, product->y, count));
  }
  const auto back = match(b, x, op == Op::Shl ? Op::LShr : Op::Shl);
  if (op == Op::AShr || !back || back->y != count) return {};
  return b.binary(Op::And, back->x, b.binary(op, b.constant(type, all_ones(type)), count));
}

Value simplify_with_constant(Builder& b, Op op, Value x, Value y) {
  const Type type = x.type();
  const uint64_t bits = b.bits(y);
  // Of the commutative ops on integers, all but the comparisons are associative.
  if (has_any(op, kCommutative) && info(op).form != Form::Compare) {
    if (const auto inner = match_with_constant(b, x, op)) return b.binary(op, inner->x, b.binary(op, inner->y, y));
  }
  switch (op) {
    case Op::IAdd:
      if (const auto difference = match(b, x, Op::ISub); difference && difference->x.is_constant()) {
        return b.binary(Op::ISub, b.binary(Op::IAdd, difference->x, y), difference->y);
      }
      return bits == 0 ? x : Value();
    case Op::ISub: return b.binary(Op::IAdd, x, b.constant(type, 0 - bits));
    case Op::IMul: return multiply_by_constant(b, x, bits);
    case Op::UDiv:
      if (!std::has_single_bit(bits)) return {};
      return b.binary(Op::LShr, x, b.constant(type, static_cast<uint64_t>(std::countr_zero(bits))));
    case Op::URem: return std::has_single_bit(bits) ? b.binary(Op::And, x, b.constant(type, bits - 1)) : Value();
    case Op::SDiv: return bits == 1 ? x : Value();
    case Op::SRem: return bits == 1 ? b.zero(type) : Value();
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return shift_by_constant(b, op, x, y);
    case Op::And: {
      const uint64_t possible = possible_bits<3>(b, x);
      return (possible & bits) == 0 ? b.zero(type) : (possible & ~bits) == 0 ? x : Value();
    }
    case Op::Or: return bits == 0 ? x : bits == all_ones(type) ? y : Value();
    case Op::Xor: return bits == 0 ? x : type == Type::Bool ? invert_comparison(b, x) : Value();
    case Op::UMax: return bits == 0 ? x : Value();
    case Op::UMin: return possible_bits<3>(b, x) <= bits ? x : Value();
    case Op::ULt: return bits == 0 || possible_bits<3>(b, x) < bits ? b.boolean(bits != 0) : Value();
    default: return {};
  }
}

Value simplify_with_itself(Builder& b, Op op, Value x) {
  switch (op) {
    case Op::And:
    case Op::Or:
    case Op::SMax:
    case Op::SMin:
    case Op::UMax:
    case Op::UMin: return x;
    case Op::ISub:
    case Op::Xor: return b.zero(x.type());
    case Op::IEq:
    case Op::ULe:
    case Op::SLe: return b.boolean(true);
    case Op::INe:
    case Op::ULt:
    case Op::SLt: return b.boolean(false);
    default: return {};
  }
}

Value simplify_integer_difference(Builder& b, Value x, Value y) {
  if (const auto sum = match(b, x, Op::IAdd); sum && (sum->x == y || sum->y == y)) return sum->x == y ? sum->y : sum->x;
  if (const auto inner = match(b, y, Op::ISub); inner && inner->x == x) return inner->y;
  return {};
}

Value simplify_integer_sum(Builder& b, Value x, Value y) {
  if (const auto difference = match(b, y, Op::ISub); difference && difference->y == x) return difference->x;
  if (const Value subtrahend = integer_negated(b, y)) return b.binary(Op::ISub, x, subtrahend);
  if (const Value subtrahend = integer_negated(b, x)) return b.binary(Op::ISub, y, subtrahend);
  return {};
}

}  // namespace

// The operands of a commutative op are in the order of the code, so only `y` can be made from `x`.
Value simplify_integer(Builder& b, Op op, Value x, Value y) {
  if (y.is_constant()) return simplify_with_constant(b, op, x, y);
  if (x == y) return simplify_with_itself(b, op, x);
  switch (op) {
    case Op::IAdd: return simplify_integer_sum(b, x, y);
    case Op::ISub: return simplify_integer_difference(b, x, y);
    case Op::And:
    case Op::Or:
      if (const auto inner = match(b, y, op); inner && (inner->x == x || inner->y == x)) return y;
      return is_inverse(b, y, x) ? b.constant(x.type(), op == Op::And ? 0 : all_ones(x.type())) : Value();
    case Op::Shl:
    case Op::LShr:
    case Op::AShr: return b.known_bits(x) == 0U ? x : Value();
    case Op::ULe: return b.known_bits(x) == 0U ? b.boolean(true) : Value();
    default: return {};
  }
}

}  // namespace dovetail::ir
