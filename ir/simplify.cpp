#include "ir/simplify.h"

#include <bit>

#include "ir/builder.h"
#include "ir/evaluate.h"

namespace dovetail::ir {
namespace {

Value simplify_with_integer_constant(Builder& b, Op op, Value x, Value y) {
  const Type type = x.type();
  const uint64_t bits = b.bits(y);
  const bool is_power_of_two = std::has_single_bit(bits);
  const auto shift = [&] { return b.constant(type, static_cast<uint64_t>(std::countr_zero(bits))); };
  switch (op) {
    case Op::IAdd:
      if (bits == 0) return x;
      if (const Inst* sum = b.match(x, Op::IAdd); sum != nullptr && sum->operands[1].is_constant()) {
        return b.binary(Op::IAdd, sum->operands[0], b.constant(type, bits + b.bits(sum->operands[1])));
      }
      return {};
    case Op::ISub: return b.binary(Op::IAdd, x, b.constant(type, 0 - bits));
    case Op::IMul: return bits == 0 ? y : bits == 1 ? x : is_power_of_two ? b.binary(Op::Shl, x, shift()) : Value();
    case Op::UDiv: return is_power_of_two ? b.binary(Op::LShr, x, shift()) : Value();
    case Op::URem: return is_power_of_two ? b.binary(Op::And, x, b.constant(type, bits - 1)) : Value();
    case Op::Shl:
    case Op::LShr:
    case Op::AShr:
    case Op::Xor: return bits == 0 ? x : Value();
    case Op::And: return bits == 0 ? y : bits == all_ones(type) ? x : Value();
    case Op::Or: return bits == 0 ? x : bits == all_ones(type) ? y : Value();
    default: return {};
  }
}

Value simplify_with_float_constant(Builder& b, Op op, Value x, Value y) {
  const double number = to_double(y.type(), b.bits(y));
  if (op == Op::FMul && number == 1) return x;
  if (!b.may_be_inexact() || number != 0) return {};
  return op == Op::FMul ? y : op == Op::FAdd || op == Op::FSub ? x : Value();
}

}  // namespace

Value simplify(Builder& b, const Inst& head, std::span<const Value> operands) {
  if (head.op == Op::Select) return operands[1] == operands[2] ? operands[1] : Value();
  if (head.op == Op::Bitcast) {
    const Inst* cast = b.match(operands[0], Op::Bitcast);
    return cast != nullptr ? b.bitcast(head.type, cast->operands[0]) : Value();
  }
  if (operands.size() != 2 || !operands[1].is_constant() || info(head.op).form != Form::Binary) return {};
  return is_float(head.type) ? simplify_with_float_constant(b, head.op, operands[0], operands[1])
                             : simplify_with_integer_constant(b, head.op, operands[0], operands[1]);
}

}  // namespace dovetail::ir
