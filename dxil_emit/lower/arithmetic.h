// LLVM's own arithmetic. It is most of any shader, so it is inline, for the walk.
#pragma once

#include "dxil_emit/lower/context.h"

namespace dovetail::dxil {

constexpr uint32_t kFastMath = 0x1f;

inline Ref lower_binary(FunctionContext& f, const Inst& inst) {
  const uint32_t code = ir::info(inst.op).code;
  const Ref a = f.use(inst.operands[0]);
  Ref b = f.lookup(inst.operands[1]);
  if (ir::is_float(inst.type)) {
    if (inst.type == Type::F64 && inst.op == Op::FDiv) f.description.flags.set(Flag::DoubleExtensions);
    if (!f.is_precise(inst)) return f.body.add(Record::Binary, Header::kHasResult, {a, b}, {code, kFastMath});
  } else if ((inst.op == Op::UDiv || inst.op == Op::SDiv) && f.module.known_bits(b) == 0) {
    b = f.module.scalar(inst.type, 1);
  }
  return f.body.add(Record::Binary, Header::kHasResult, {a, b}, {code});
}

inline Ref lower_compare(FunctionContext& f, const Inst& inst) {
  const Ref a = f.use(inst.operands[0]);
  return f.compare(ir::info(inst.op).code, a, f.use(inst.operands[1]));
}

inline Ref lower_cast(FunctionContext& f, const Inst& inst) {
  const Type from = inst.operands[0].type();
  if (from == Type::F64 || inst.type == Type::F64) [[unlikely]] {
    f.description.flags.set(Flag::DoubleExtensions,
                            inst.op != Op::Bitcast && ir::is_float(from) != ir::is_float(inst.type));
  }
  f.note_type(inst.type);
  const Ref source = f.use(inst.operands[0]);
  return f.body.add(Record::Cast, Header::kHasResult, {source}, {f.module.types.of(inst.type), ir::info(inst.op).code});
}

inline Ref lower_select(FunctionContext& f, const Inst& inst) {
  const auto [condition, a, b] = inst.operands;
  return f.body.add(Record::Select, Header::kHasResult, {f.use(a), f.lookup(b), f.lookup(condition)}, {});
}

inline Ref lower_negation(FunctionContext& f, const Inst& inst) {
  constexpr uint32_t kSubtract = ir::info(Op::FSub).code;
  const Ref zero = f.module.negative_zero(inst.type);
  const Ref a = f.use(inst.operands[0]);
  if (f.is_precise(inst)) return f.body.add(Record::Binary, Header::kHasResult, {zero, a}, {kSubtract});
  return f.body.add(Record::Binary, Header::kHasResult, {zero, a}, {kSubtract, kFastMath});
}

// These ops may not be given a literal infinity. Of it they make NaN, as they do of NaN, except for log2(+infinity).
inline Ref replace_infinity(FunctionContext& f, const Inst& inst) {
  const uint64_t infinity = inst.type == Type::F16 ? 0x7c00 : 0x7f800000;
  const Ref source = f.lookup(inst.operands[0]);
  const uint64_t bits = f.module.known_bits(source).value_or(0);
  if ((bits & ~sign_bit(inst.type)) != infinity) return f.call(inst);
  if (inst.op == Op::Log2 && bits == infinity) {
    return f.call(intrinsic(Op::FAbs), inst.type, intrinsic(Op::FAbs).opcode, std::array{source}, false);
  }
  return f.call(inst, std::array{f.module.scalar(inst.type, infinity | infinity >> 1)});
}

}  // namespace dovetail::dxil
