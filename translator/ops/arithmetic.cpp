// Arithmetic, logic, comparisons and derivatives that act on each component alone.
#include <optional>

#include "translator/ops/componentwise.h"
#include "translator/ops/floats.h"
#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;

enum DirectOperands : uint8_t { kSigned = 1, kSwapped = 2 };

// An instruction that is one op of the IR.
struct Direct {
  Op op;
  unsigned operands = 0;
};

constexpr std::optional<Direct> direct_binary(spv::Op op) {
  switch (op) {
    case OpFAdd: return Direct{Op::FAdd};
    case OpFSub: return Direct{Op::FSub};
    case OpFMul: return Direct{Op::FMul};
    case OpFDiv: return Direct{Op::FDiv};
    case OpIAdd: return Direct{Op::IAdd};
    case OpISub: return Direct{Op::ISub};
    case OpIMul: return Direct{Op::IMul};
    case OpUDiv: return Direct{Op::UDiv};
    case OpUMod: return Direct{Op::URem};
    case OpSDiv: return Direct{Op::SDiv, kSigned};
    case OpSRem: return Direct{Op::SRem, kSigned};
    case OpBitwiseAnd:
    case OpLogicalAnd: return Direct{Op::And};
    case OpBitwiseOr:
    case OpLogicalOr: return Direct{Op::Or};
    case OpBitwiseXor:
    case OpLogicalNotEqual: return Direct{Op::Xor};
    case OpIEqual: return Direct{Op::IEq};
    case OpINotEqual: return Direct{Op::INe};
    case OpULessThan: return Direct{Op::ULt};
    case OpULessThanEqual: return Direct{Op::ULe};
    case OpUGreaterThan: return Direct{Op::ULt, kSwapped};
    case OpUGreaterThanEqual: return Direct{Op::ULe, kSwapped};
    case OpSLessThan: return Direct{Op::SLt, kSigned};
    case OpSLessThanEqual: return Direct{Op::SLe, kSigned};
    case OpSGreaterThan: return Direct{Op::SLt, kSigned | kSwapped};
    case OpSGreaterThanEqual: return Direct{Op::SLe, kSigned | kSwapped};
    case OpFOrdEqual: return Direct{Op::FOEq};
    case OpFOrdNotEqual: return Direct{Op::FONe};
    case OpFOrdLessThan: return Direct{Op::FOLt};
    case OpFOrdLessThanEqual: return Direct{Op::FOLe};
    case OpFOrdGreaterThan: return Direct{Op::FOLt, kSwapped};
    case OpFOrdGreaterThanEqual: return Direct{Op::FOLe, kSwapped};
    case OpFUnordEqual: return Direct{Op::FUEq};
    case OpFUnordNotEqual: return Direct{Op::FUNe};
    case OpFUnordLessThan: return Direct{Op::FULt};
    case OpFUnordLessThanEqual: return Direct{Op::FULe};
    case OpFUnordGreaterThan: return Direct{Op::FULt, kSwapped};
    case OpFUnordGreaterThanEqual: return Direct{Op::FULe, kSwapped};
    default: return std::nullopt;
  }
}

void translate_direct(Context& c, const Instruction& inst, Direct direct) {
  Builder& b = c.b();
  const Type& type = *c.value(inst[op_binary::kLeft]).type;
  componentwise<2>(c, inst, op_binary::kLeft, [&](Value x, Value y) {
    if ((direct.operands & kSwapped) != 0) std::swap(x, y);
    if (!type.is_widened()) return b.binary(direct.op, x, y);
    if ((direct.operands & kSigned) != 0) {
      x = as_signed(b, x, type);
      y = as_signed(b, y, type);
    }
    const Value result = b.binary(direct.op, x, y);
    return result.type() == ir::Type::Bool ? result : wrapped(b, result, type);
  });
}

// SPIR-V leaves a count of the width or more open, but to LLVM it is poison, which spreads.
void translate_shift(Context& c, const Instruction& inst, Op op) {
  Builder& b = c.b();
  const Type& type = c.type(inst.result_type());
  componentwise<2>(c, inst, op_binary::kLeft, [&](Value x, Value count) {
    count = b.with(Op::And, b.resize(x.type(), count, false), type.bits - 1U);
    return wrapped(b, b.binary(op, op == Op::AShr ? as_signed(b, x, type) : x, count), type);
  });
}

// The result takes the divisor's sign.
Value signed_modulo(Builder& b, Value x, Value y, const Type& type) {
  x = as_signed(b, x, type);
  y = as_signed(b, y, type);
  const Value remainder = b.binary(Op::SRem, x, y);
  const bool is_positive = y.is_constant() && (b.bits(y) >> (ir::bit_width(y.type()) - 1)) == 0;
  Value is_opposite = b.with(Op::SLt, is_positive ? remainder : b.binary(Op::Xor, remainder, y), 0);
  if (!is_positive) is_opposite = b.bit_and(is_opposite, b.with(Op::INe, remainder, 0));
  return wrapped(b, b.select(is_opposite, b.iadd(remainder, y), remainder), type);
}

Value float_remainder(Builder& b, Value x, Value y, Op rounding) {
  return b.fsub(x, b.fmul(y, round(b, rounding, exact_quotient(b, x, y))));
}

void translate_vote(Context& c, const Instruction& inst, Op op) {
  const Operand vector = c.operand(inst[op_unary::kOperand]);
  if (vector.type->scalar != ir::Type::Bool || vector.size() == 0)
    fail(Invalid, inst.word(), "%%%u is not boolean", inst[op_unary::kOperand]);
  Value result = vector[0];
  for (const Value component : vector.span().subspan(1)) result = c.b().binary(op, result, component);
  c.result(inst, result);
}

// Vulkan lets the plain forms be either, and DXC makes them coarse.
void translate_derivative(Context& c, const Instruction& inst) {
  Builder& b = c.b();
  const auto index = static_cast<uint32_t>(inst.opcode()) - static_cast<uint32_t>(OpDPdx);
  const bool is_fine = index / 3 == 1;
  const Op along_x = is_fine ? Op::DdxFine : Op::DdxCoarse;
  const Op along_y = is_fine ? Op::DdyFine : Op::DdyCoarse;
  componentwise<1>(c, inst, op_unary::kOperand, [&](Value x) {
    if (index % 3 != 2) return b.unary(index % 3 == 0 ? along_x : along_y, x);
    const Value across = b.fabs(b.unary(along_x, x));
    return b.fadd(across, b.fabs(b.unary(along_y, x)));
  });
}

}  // namespace

bool translate_arithmetic(Context& c, const Instruction& inst) {
  const spv::Op op = inst.opcode();
  if (const std::optional<Direct> direct = direct_binary(op)) {
    translate_direct(c, inst, *direct);
    return true;
  }
  Builder& b = c.b();
  const auto unary = [&](auto&& compute) { componentwise<1>(c, inst, op_unary::kOperand, compute); };
  const auto binary = [&](auto&& compute) { componentwise<2>(c, inst, op_binary::kLeft, compute); };
  switch (op) {
    case OpFNegate: unary([&](Value x) { return b.fneg(x); }); break;
    case OpSNegate:
      unary([&](Value x) { return wrapped(b, b.isub(b.zero(x.type()), x), c.type(inst.result_type())); });
      break;
    case OpNot:
    case OpLogicalNot: unary([&](Value x) { return wrapped(b, b.invert(x), c.type(inst.result_type())); }); break;
    case OpLogicalEqual: binary([&](Value x, Value y) { return b.invert(b.binary(Op::Xor, x, y)); }); break;
    case OpShiftLeftLogical: translate_shift(c, inst, Op::Shl); break;
    case OpShiftRightLogical: translate_shift(c, inst, Op::LShr); break;
    case OpShiftRightArithmetic: translate_shift(c, inst, Op::AShr); break;
    case OpSMod: binary([&](Value x, Value y) { return signed_modulo(b, x, y, c.type(inst.result_type())); }); break;
    case OpFMod: binary([&](Value x, Value y) { return float_remainder(b, x, y, Op::Floor); }); break;
    case OpFRem: binary([&](Value x, Value y) { return float_remainder(b, x, y, Op::RoundZero); }); break;
    case OpAny: translate_vote(c, inst, Op::Or); break;
    case OpAll: translate_vote(c, inst, Op::And); break;
    case OpIsNan: unary([&](Value x) { return classify(b, Op::IsNan, x); }); break;
    case OpIsInf: unary([&](Value x) { return classify(b, Op::IsInf, x); }); break;
    default:
      if (op < OpDPdx || op > OpFwidthCoarse) return false;
      translate_derivative(c, inst);
  }
  return true;
}

}  // namespace dovetail::translator
