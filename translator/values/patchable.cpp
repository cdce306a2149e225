#include "translator/values/patchable.h"

#include <algorithm>
#include <utility>

#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {

// Of a constant that depends on a specialization constant with an id.
struct Patchable {
  const Value* known = nullptr;  // Its value in this translation; null for any other id.
  uint32_t word = 0;
  uint32_t entry = kAbsent;  // In the shader's table, if it has the id itself.
  bool is_fixed = false;
};

namespace {

using enum spv::Op;

std::span<const Id> parts_of(const Instruction& constant) {
  constexpr uint32_t kConstituents = 3;
  switch (constant.opcode()) {
    case OpConstantComposite:
    case OpSpecConstantComposite: return constant.from(kConstituents);
    case OpSpecConstantOp: break;
    default: {
      const bool replicates = constant.opcode() == newer::kOpConstantCompositeReplicate ||
                              constant.opcode() == newer::kOpSpecConstantCompositeReplicate;
      return replicates ? constant.from(kConstituents) : std::span<const Id>();
    }
  }
  // These three end in literals.
  const spv::Op operation{constant[op_spec_constant_op::kOpcode] & 0xffff};
  const std::span operands = constant.from(op_spec_constant_op::kOperands);
  if (operation == OpCompositeExtract) return operands.first(1);
  return operation == OpCompositeInsert || operation == OpVectorShuffle ? operands.first(2) : operands;
}

Patchable* find(const TranslationUnit& unit, Id id) {
  return id < unit.patchables.size() && unit.patchables[id].known != nullptr ? &unit.patchables[id] : nullptr;
}

ir::ConstantKind kind_of(const Type& type) {
  if (type.kind == TypeKind::Bool) return ir::ConstantKind::Bool;
  if (type.kind == TypeKind::Float) return ir::ConstantKind::Float;
  return type.is_signed ? ir::ConstantKind::Signed : ir::ConstantKind::Unsigned;
}

Value read_entry(Context& c, uint32_t entry, const Type& type) {
  Builder& b = c.b();
  const uint64_t value = c.shader.patchables[entry].value;
  const auto word = [&](uint32_t half) {
    return b.emit(Op::Patchable, ir::Type::I32,
                  {b.i32(2 * entry + half), b.constant(ir::Type::I32, value >> 32 * half)});
  };
  const Value low = word(0);
  return type.bits == 64 ? join_words(b, type.scalar, low, word(1)) : from_word(b, low, type);
}

}  // namespace

void note_patchable(Context& c, const Instruction& inst, uint64_t bits) {
  TranslationUnit& unit = *c.unit;
  const spv::Op op = inst.opcode();
  const bool is_scalar = op == OpSpecConstant || op == OpSpecConstantTrue || op == OpSpecConstantFalse;
  const auto id = is_scalar ? c.module().decoration_value(inst.result(), spv::Decoration::SpecId) : std::nullopt;
  if (!id && std::ranges::none_of(parts_of(inst), [&](Id part) { return find(unit, part) != nullptr; })) return;
  if (unit.patchables.empty()) {
    c.spend(size32(unit.definitions));
    unit.patchables = c.arena.make_span<Patchable>(unit.definitions.size());
  }
  const Operand declared = c.operand(inst.result());
  unit.patchables[inst.result()] = {declared.values, inst.word(), id ? size32(c.shader.patchables) : kAbsent};
  if (!id) return;
  const Type& type = *declared.type;
  const uint8_t width = type.kind == TypeKind::Bool ? uint8_t{32} : type.bits;
  c.shader.patchables.push_back({bits & ~uint64_t{0} >> (64 - width), *id, kind_of(type), width});
}

bool is_patchable(const Context& c, Id id) {
  const Patchable* found = find(*c.unit, id);
  return found != nullptr && !found->is_fixed;
}

void open_patchables(Context& c) {
  if (c.unit->patchables.empty()) return;
  c.spend(size32(c.module().declarations));
  for (const uint32_t word : c.module().declarations) {
    const Instruction inst = c.module().at(word);
    const Patchable* found = is_constant_declaration(inst.opcode()) ? find(*c.unit, inst.result()) : nullptr;
    if (found == nullptr || found->word != word) continue;
    c.b().set_word(word);
    const Type& type = c.type(inst.result_type());
    if (found->is_fixed) {
      c.define(inst.result(), type, found->known);
    } else if (found->entry != kAbsent) {
      c.result(inst, read_entry(c, found->entry, type));
    } else {
      compose_constant(c, inst);
    }
  }
}

Id Context::fixed(Id id) {
  if (!is_patchable(*this, id)) return id;
  for (Vec<Id> pending(1, id, arena); !pending.empty();) {
    const Id next = pending.back();
    pending.pop_back();
    Patchable* found = find(*unit, next);
    if (found == nullptr || std::exchange(found->is_fixed, true)) continue;
    // Whatever is no longer patchable is taken for a constant, the parts too.
    define(next, type(module().at(found->word).result_type()), found->known);
    if (found->entry != kAbsent) shader.patchables[found->entry].fixed = true;
    const std::span parts = parts_of(module().at(found->word));
    pending.append(parts.begin(), parts.end());
  }
  return id;
}

}  // namespace dovetail::translator
