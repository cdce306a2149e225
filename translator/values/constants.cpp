// Constants, with specialization applied. A specialization constant's operation is translated like any other
// instruction, and the builder folds it.
#include <algorithm>

#include "translator/memory/memory.h"
#include "translator/values/patchable.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;

const Specialization* find_override(Context& c, Id constant) {
  if (c.options.specializations.empty()) return nullptr;
  const std::optional<uint32_t> id = c.module().decoration_value(constant, spv::Decoration::SpecId);
  if (!id) return nullptr;
  c.spend(size32(c.options.specializations) / 32);
  const auto found = std::ranges::find(c.options.specializations, *id, &Specialization::id);
  return found != c.options.specializations.end() ? &*found : nullptr;
}

void declare_scalar(Context& c, const Instruction& inst) {
  const spv::Op op = inst.opcode();
  const Type& type = c.type(inst.result_type());
  const bool is_number = op == OpConstant || op == OpSpecConstant;
  if (is_number ? type.kind != TypeKind::Int && type.kind != TypeKind::Float : type.kind != TypeKind::Bool) {
    fail(Invalid, inst.word(), "%s cannot have the type %%%u", name_of(op).c_str(), type.id);
  }
  uint64_t bits = op == OpConstantTrue || op == OpSpecConstantTrue ? 1 : 0;
  if (is_number) bits = inst[op_constant::kLow] | (type.bits == 64 ? uint64_t{inst[op_constant::kHigh]} << 32 : 0);
  if (const Specialization* given = op >= OpSpecConstantTrue ? find_override(c, inst.result()) : nullptr) {
    bits = is_number ? given->bits : given->bits != 0 ? 1 : 0;
  }
  c.result(inst)[0] = c.b().constant(type.scalar, bits & type.mask());
  if (c.options.patchable) note_patchable(c, inst, bits);
}

void declare_operation(Context& c, const Instruction& inst) {
  Vec<uint32_t> words({inst[op_spec_constant_op::kOpcode] & 0xffff, inst.result_type(), inst.result()}, c.arena);
  words.append(inst.from(op_spec_constant_op::kOperands).begin(), inst.from(op_spec_constant_op::kOperands).end());
  const Instruction operation(words, inst.word());
  const spv::Op op = operation.opcode();
  if (op == OpVectorShuffle || op == OpCompositeExtract || op == OpCompositeInsert) {
    translate_composite(c, operation);
  } else if (op == OpSelect) {
    translate_select(c, operation);
  } else if (!translate_arithmetic(c, operation) && !translate_conversion(c, operation)) {
    fail(Invalid, inst.word(), "%s cannot make a specialization constant", name_of(op).c_str());
  }
}

}  // namespace

bool is_constant_declaration(spv::Op op) {
  return (op >= OpConstantTrue && op <= OpSpecConstantOp) || op == OpUndef ||
         op == newer::kOpConstantCompositeReplicate || op == newer::kOpSpecConstantCompositeReplicate;
}

std::span<const Value> zeros(Context& c, const Type& type) {
  const std::span<Value> scalars = c.new_scalars(type.scalars);
  Value* next = scalars.data();
  for_each_scalar(c, type, Layout::Scalars, {}, 0,
                  [&](uint32_t, const Type& scalar) { *next++ = c.b().zero(scalar.scalar); });
  return scalars;
}

void translate_null(Context& c, const Instruction& inst) {
  const Type& type = c.type(inst.result_type());
  c.define(inst.result(), type, zeros(c, type).data());
}

void compose_constant(Context& c, const Instruction& inst) {
  inst.opcode() == OpSpecConstantOp ? declare_operation(c, inst) : translate_composite(c, inst);
}

void declare_constant(Context& c, const Instruction& inst) {
  switch (inst.opcode()) {
    case OpConstantTrue:
    case OpConstantFalse:
    case OpConstant:
    case OpSpecConstantTrue:
    case OpSpecConstantFalse:
    case OpSpecConstant: return declare_scalar(c, inst);
    case OpConstantNull:
    case OpUndef: return translate_null(c, inst);
    default: compose_constant(c, inst);
  }
  const Operand made = c.operand(inst.result());
  if (!std::ranges::all_of(made.span(), &Value::is_constant))
    fail(Invalid, inst.word(), "a constant's part is not constant");
  if (c.options.patchable) note_patchable(c, inst);
  if (made.size() == 3 && c.unit == c.units.data() &&
      c.module().decoration_value(inst.result(), spv::Decoration::BuiltIn) ==
          static_cast<uint32_t>(spv::BuiltIn::WorkgroupSize)) {
    c.modes.workgroup_size_constant = made.values;
    if (ir::has_workgroups(c.shader.stage)) c.fixed(inst.result());
  }
}

}  // namespace dovetail::translator
