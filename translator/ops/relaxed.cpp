// RelaxedPrecision as 16-bit arithmetic. Values stay 32 bits wide in variables, phis and interfaces: an operation
// narrows its operands and widens its result, and the builder cancels a widening against the narrowing that follows it.
#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <array>
#include <cmath>

#include "ir/build/evaluate.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

// Not those whose expansion has a larger range than their result, such as the squares in `length` or the logarithm in
// `pow`; nor matrices, which carry positions. Empty for those.
std::span<const Id> operands_to_narrow(Context& c, const Instruction& inst) {
  constexpr uint32_t kFirstOperand = 3;
  using enum spv::Op;
  // clang-format off
  switch (inst.opcode()) {
    case OpFNegate: case OpFAdd: case OpFSub: case OpFMul: case OpFDiv: case OpVectorTimesScalar: case OpDot:
      return inst.from(kFirstOperand);
    case OpExtInst: break;
    default: return {};
  }
  if (c.module().info(inst[op_ext_inst::kSet], inst.word()).kind != IdKind::GlslSet) return {};
  switch (inst[op_ext_inst::kFunction]) {
    case GLSLstd450FAbs: case GLSLstd450FSign: case GLSLstd450Floor: case GLSLstd450Ceil: case GLSLstd450Trunc:
    case GLSLstd450Round: case GLSLstd450RoundEven: case GLSLstd450Fract: case GLSLstd450Sin: case GLSLstd450Cos:
    case GLSLstd450Exp2: case GLSLstd450Log2: case GLSLstd450Sqrt: case GLSLstd450InverseSqrt: case GLSLstd450FMin:
    case GLSLstd450FMax: case GLSLstd450FClamp: case GLSLstd450NMin: case GLSLstd450NMax: case GLSLstd450NClamp:
    case GLSLstd450FMix: case GLSLstd450Step: case GLSLstd450SmoothStep: case GLSLstd450Fma:
      return inst.from(op_ext_inst::kFirst);
    default: return {};
  }
  // clang-format on
}

// A constant such as 1e-8 or 1e6 is there for its size, which a half would lose. A patchable one may become such.
bool fits_a_half(const Builder& b, Value value) {
  if (value.type() != ir::Type::F32) return false;
  const ir::Inst* cast = b.match(value, Op::Bitcast);
  if (cast != nullptr && b.match(cast->operands[0], Op::Patchable) != nullptr) return false;
  const double size = value.is_constant() ? std::abs(ir::to_double(ir::Type::F32, b.bits(value))) : 0;
  return size == 0 || (size >= 0x1p-14 && size <= 65504);
}

Definition resized(Context& c, Id id, ir::Type to) {
  const Operand from = c.operand(id);
  const std::span<Value> scalars = c.new_scalars(from.size());
  for (uint32_t i = 0; i < from.size(); ++i) scalars[i] = c.b().resize_float(to, from[i]);
  return {from.type, Definition::Kind::Scalars, {scalars.data()}};
}

}  // namespace

void translate_relaxed(Context& c, const Instruction& inst, void (*translate)(Context&, const Instruction&)) {
  std::array<Definition, 3> wide;
  const std::span ids = operands_to_narrow(c, inst);
  const auto fits = [&](Id id) {
    return std::ranges::all_of(c.operand(id).span(), [&](Value value) { return fits_a_half(c.b(), value); });
  };
  const auto is_constant = [&](Id id) { return std::ranges::all_of(c.operand(id).span(), &Value::is_constant); };
  if (c.b().is_precise() || c.shader.modes.exact_floats || ids.size() > wide.size() ||
      !std::ranges::all_of(ids, fits) || std::ranges::all_of(ids, is_constant)) {
    return translate(c, inst);
  }
  for (size_t i = 0; i < ids.size(); ++i) wide[i] = c.value(ids[i]);
  for (const Id id : ids) c.definition(id) = resized(c, id, ir::Type::F16);
  translate(c, inst);
  const Definition result = resized(c, inst.result(), ir::Type::F32);
  for (size_t i = 0; i < ids.size(); ++i) c.definition(ids[i]) = wide[i];
  c.define(inst.result(), result);
}

}  // namespace dovetail::translator
