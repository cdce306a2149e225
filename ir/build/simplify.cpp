// Identities of selections and conversions, and the way to those of arithmetic. All hold bit for bit: a selection
// only picks, and a conversion is dropped only after one that has lost nothing, or that it would repeat.
#include "ir/build/simplify.h"

#include "ir/build/simplify_rules.h"

namespace dovetail::ir {
namespace {

// A value that is one of two constants, as the operands of a select.
std::optional<Match> match_choice(Builder& b, Value value) {
  if (!value.is_instruction()) return std::nullopt;
  const Inst& inst = b.function()[value];
  const Value first = inst.operands[0];
  if (inst.op == Op::Select && inst.operands[1].is_constant() && inst.operands[2].is_constant()) {
    return Match{first, inst.operands[1], inst.operands[2]};
  }
  if (inst.op == Op::ZExt && first.type() == Type::Bool)
    return Match{first, b.constant(inst.type, 1), b.zero(inst.type)};
  return std::nullopt;
}

// (c ? 1 : 2) + 3  ->  c ? 4 : 5
Value fold_into_choice(Builder& b, const Inst& head, std::span<const Value> operands) {
  const size_t variable = operands[0].is_constant() ? 1 : 0;
  if (operands.size() == 2 && !operands[1 - variable].is_constant()) return {};
  if (variable == operands.size()) return {};
  const std::optional<Match> choice = match_choice(b, operands[variable]);
  if (!choice) return {};
  const auto with = [&](Value constant) {
    if (operands.size() == 1) return b.emit(head.op, head.type, {constant});
    return variable == 0 ? b.binary(head.op, constant, operands[1]) : b.binary(head.op, operands[0], constant);
  };
  const Value if_true = with(choice->y);
  return b.select(choice->x, if_true, with(choice->z));
}

Value select_booleans(Builder& b, Value condition, Value x, Value y) {
  const Value yes = b.boolean(true);
  const Value no = b.boolean(false);
  if (y == no || y == condition) return b.binary(Op::And, condition, x);
  if (x == yes || x == condition) return b.binary(Op::Or, condition, y);
  return x == no && y == yes ? b.invert(condition) : Value();
}

Value select_extreme(Builder& b, Value condition, Value x, Value y) {
  const Inst& compare = b.function()[condition];
  const bool is_signed = compare.op == Op::SLt || compare.op == Op::SLe;
  if (!is_signed && compare.op != Op::ULt && compare.op != Op::ULe) return {};
  if (compare.operands[0] == x && compare.operands[1] == y) return b.binary(is_signed ? Op::SMin : Op::UMin, x, y);
  if (compare.operands[0] == y && compare.operands[1] == x) return b.binary(is_signed ? Op::SMax : Op::UMax, x, y);
  return {};
}

Value simplify_select(Builder& b, Value condition, Value x, Value y) {
  if (x == y) return x;
  if (const auto negation = match_with_constant(b, condition, Op::Xor); negation && b.bits(negation->y) != 0) {
    return b.select(negation->x, y, x);
  }
  if (const auto inner = match(b, x, Op::Select); inner && inner->x == condition)
    return b.select(condition, inner->y, y);
  if (const auto inner = match(b, y, Op::Select); inner && inner->x == condition)
    return b.select(condition, x, inner->z);
  return x.type() == Type::Bool ? select_booleans(b, condition, x, y) : select_extreme(b, condition, x, y);
}

Value simplify_conversion(Builder& b, Op op, Type to, Value x) {
  if (!x.is_instruction()) return {};
  const Op inner = b.function()[x].op;
  const Value source = b.function()[x].operands[0];
  const bool was_extended = inner == Op::ZExt || inner == Op::SExt;
  switch (op) {
    case Op::Bitcast: return inner == op ? b.bitcast(to, source) : Value();
    case Op::Trunc:
      if (inner != op && !was_extended) return {};
      return b.convert(bit_width(source.type()) > bit_width(to) ? Op::Trunc : inner, to, source);
    case Op::ZExt:
    case Op::SExt: return inner == op || inner == Op::ZExt ? b.convert(inner, to, source) : Value();
    case Op::FTrunc: return inner == Op::FExt && source.type() == to && may_drop_operation(b) ? source : Value();
    case Op::FToU:
    case Op::FToS: return inner == Op::RoundZero ? b.convert(op, to, source) : Value();
    default: return {};
  }
}

Value rejoin_double(Builder& b, Value low, Value high) {
  const Inst* first = b.match(low, Op::Extract);
  const Inst* second = b.match(high, Op::Extract);
  if (first == nullptr || second == nullptr || first->imm != 0 || second->imm != 1) return {};
  const auto split = match(b, first->operands[0], Op::SplitDouble);
  return split && first->operands[0] == second->operands[0] ? split->x : Value();
}

Value half_of_double(Builder& b, Value tuple, uint32_t element) {
  const auto split = match(b, tuple, Op::SplitDouble);
  const auto halves = split ? match(b, split->x, Op::MakeDouble) : std::nullopt;
  return !halves ? Value() : element == 0 ? halves->x : halves->y;
}

}  // namespace

Value simplify(Builder& b, const Inst& head, std::span<const Value> operands) {
  if (head.op == Op::Extract) return half_of_double(b, operands[0], head.imm);
  if (head.op == Op::Select) return simplify_select(b, operands[0], operands[1], operands[2]);
  if (head.op == Op::MakeDouble) return rejoin_double(b, operands[0], operands[1]);
  const Form form = info(head.op).form;
  Value simpler;
  if (form == Form::Cast) {
    simpler = simplify_conversion(b, head.op, head.type, operands[0]);
  } else if (is_float(head.type)) {
    simpler = simplify_float(b, head.op, operands);
  } else if (operands.size() == 2) {
    simpler = simplify_integer(b, head.op, operands[0], operands[1]);
  }
  return simpler || form == Form::Intrinsic ? simpler : fold_into_choice(b, head, operands);
}

}  // namespace dovetail::ir
