// Composites are lists of scalars, so building and taking them apart emits no code.
#include <algorithm>

#include "translator/memory/memory.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

using enum spv::Op;

struct Part {
  const Type* type;
  uint32_t first;
};

Part find_part(const Context& c, const Type& whole, std::span<const uint32_t> indices) {
  Part part{&whole, 0};
  for (const uint32_t index : indices) {
    const Type& type = *part.type;
    if (!type.is_composite() || index >= type.length)
      fail(Invalid, c.word(), "the type %%%u has no part %u", type.id, index);
    const bool is_struct = type.kind == TypeKind::Struct;
    part.type = is_struct ? type.members[index].type : type.element;
    part.first += is_struct ? type.members[index].first_scalar : index * type.element->scalars;
  }
  return part;
}

void construct(Context& c, const Instruction& inst, bool replicates) {
  const Type& type = c.type(inst.result_type());
  const std::span<Value> scalars = c.new_scalars(type.scalars);
  size_t filled = 0;
  const uint32_t parts = replicates ? std::min(type.length, type.scalars) : size32(inst.from(op_construct::kParts));
  for (uint32_t i = 0; i < parts && filled <= scalars.size(); ++i) {
    for (const Value scalar : c.operand(inst[op_construct::kParts + (replicates ? 0 : i)]).span()) {
      if (filled < scalars.size()) scalars[filled] = scalar;
      ++filled;
    }
  }
  if (filled != scalars.size()) fail(Invalid, inst.word(), "a composite's parts do not add up to its type");
  c.define(inst.result(), type, scalars.data());
}

void insert(Context& c, const Instruction& inst) {
  const Operand whole = c.operand(inst[op_insert::kComposite], c.type(inst.result_type()).scalars);
  const Part part = find_part(c, *whole.type, inst.from(op_insert::kIndices));
  const Operand object = c.operand(inst[op_insert::kObject], part.type->scalars);
  const std::span<Value> scalars = c.result(inst);
  std::ranges::copy(whole.span(), scalars.begin());
  std::ranges::copy(object.span(), scalars.begin() + part.first);
}

void shuffle(Context& c, const Instruction& inst) {
  constexpr uint32_t kUndefined = 0xffffffff;
  const Operand first = c.operand(inst[op_shuffle::kFirst]);
  const Operand second = c.operand(inst[op_shuffle::kSecond]);
  const std::span<Value> scalars = c.result(inst);
  for (uint32_t i = 0; i < scalars.size(); ++i) {
    const uint32_t pick = inst[op_shuffle::kComponents + i] == kUndefined ? 0 : inst[op_shuffle::kComponents + i];
    if (pick >= first.size() + second.size()) fail(Invalid, inst.word(), "the vectors have no component %u", pick);
    scalars[i] = pick < first.size() ? first[pick] : second[pick - first.size()];
  }
}

void extract_dynamic(Context& c, const Instruction& inst) {
  const Operand vector = c.operand(inst[op_extract_dynamic::kVector]);
  const Value index = c.index(inst[op_extract_dynamic::kIndex]);
  if (vector.type->kind != TypeKind::Vector)
    fail(Invalid, inst.word(), "%%%u is not a vector", inst[op_extract_dynamic::kVector]);
  Value chosen = vector[0];
  for (uint32_t i = 1; i < vector.size(); ++i) chosen = c.b().select(c.b().with(Op::IEq, index, i), vector[i], chosen);
  c.result(inst, chosen);
}

void insert_dynamic(Context& c, const Instruction& inst) {
  const Operand vector = c.operand(inst[op_insert_dynamic::kVector], c.type(inst.result_type()).scalars);
  const Value component = c.scalar(inst[op_insert_dynamic::kComponent]);
  const Value index = c.index(inst[op_insert_dynamic::kIndex]);
  const std::span<Value> scalars = c.result(inst);
  for (uint32_t i = 0; i < vector.size(); ++i)
    scalars[i] = c.b().select(c.b().with(Op::IEq, index, i), component, vector[i]);
}

}  // namespace

Definition extract_part(Context& c, const Definition& whole, std::span<const uint32_t> indices) {
  const Part part = find_part(c, *whole.type, indices);
  if (whole.kind != Definition::Kind::Unloaded) {
    return {part.type, Definition::Kind::Scalars, {c.operand(whole).values + part.first}};
  }
  Pointer pointer = *whole.pointer;
  for (const uint32_t index : indices) step_into(c, pointer, c.b().i32(index));
  if (part.type->kind >= TypeKind::Array) return c.describe(*part.type, pointer, Definition::Kind::Unloaded);
  return {part.type, Definition::Kind::Scalars, {load(c, pointer).data()}};
}

void translate_composite(Context& c, const Instruction& inst) {
  switch (inst.opcode()) {
    case OpCompositeConstruct:
    case OpConstantComposite:
    case OpSpecConstantComposite:
    case OpSampledImage: return construct(c, inst, false);
    case OpCompositeExtract:
      return c.define(inst.result(),
                      extract_part(c, c.value(inst[op_extract::kComposite]), inst.from(op_extract::kIndices)));
    case OpCompositeInsert: return insert(c, inst);
    case OpVectorShuffle: return shuffle(c, inst);
    case OpVectorExtractDynamic: return extract_dynamic(c, inst);
    case OpVectorInsertDynamic: return insert_dynamic(c, inst);
    case OpImage:
      return c.result(inst,
                      c.operand(inst[op_unary::kOperand], 2 * kDescriptorScalars).span().first(kDescriptorScalars));
    case OpConstantSampler: refuse(inst);
    default: return construct(c, inst, true);
  }
}

void translate_select(Context& c, const Instruction& inst) {
  const uint32_t size = c.type(inst.result_type()).scalars;
  const Operand condition =
      c.operand(inst[op_select::kCondition], c.value(inst[op_select::kCondition]).type->scalars == 1 ? 1 : size);
  const Operand x = c.operand(inst[op_select::kIfTrue], size);
  const Operand y = c.operand(inst[op_select::kIfFalse], size);
  const std::span<Value> scalars = c.result(inst);
  for (uint32_t i = 0; i < size; ++i) {
    // A descriptor's variable must stay a constant, even when nothing is simplified.
    scalars[i] = x[i] == y[i] ? x[i] : c.b().select(condition[condition.size() == 1 ? 0 : i], x[i], y[i]);
  }
}

}  // namespace dovetail::translator
