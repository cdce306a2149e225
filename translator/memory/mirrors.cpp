// Reads an unmodified copy of uniform data from where it came from, so that the copy's array dies.
//
//   vec4 eyes[2] = u.eyes; ... eyes[i]      ->      u.eyes[i]
//
// glslang passes a struct by copying it element by element, so only the values show that it is a copy. An array that
// is written in one place therefore has slots too, its mirror, which hold each element that is a word of a uniform
// buffer, and zero for any other. Slots follow the control flow exactly, and uniform buffers never change.
#include <optional>

#include "translator/memory/memory.h"

namespace dovetail::translator {
namespace {

// Column `column` of the row `base + row`.
struct UniformWord {
  Value handle;
  Value base;
  uint32_t row;
  uint32_t column;

  bool operator==(const UniformWord&) const = default;
};

std::optional<UniformWord> origin_of(const Builder& b, Value value) {
  const ir::Inst* extract = b.match(value, Op::Extract);
  const ir::Inst* load = extract != nullptr ? b.match(extract->operands[0], Op::LoadConstants) : nullptr;
  // An index of a descriptor may be uniform where the copy is made, and not where it is read.
  if (load == nullptr || !b.function()[load->operands[0]].operands[0].is_constant()) return std::nullopt;
  UniformWord word{load->operands[0], load->operands[1], 0, extract->imm};
  if (const ir::Inst* sum = b.match(word.base, Op::IAdd); sum != nullptr && sum->operands[1].is_constant()) {
    word.base = sum->operands[0];
    word.row = static_cast<uint32_t>(b.bits(sum->operands[1]));
  } else if (word.base.is_constant()) {
    word.row = static_cast<uint32_t>(b.bits(std::exchange(word.base, Value())));
  }
  return word;
}

class Mirror {
 public:
  Mirror(Context& c, const Variable& variable) : c_(c), variable_(variable) {}

  Value at(uint32_t offset) const { return c_.slots[variable_.first_slot + offset].value; }
  std::optional<UniformWord> origin(uint32_t offset) const { return origin_of(c_.b(), at(offset)); }

  // How many rows apart the term's first two places are in the buffer.
  uint32_t rows_per_step(const Term& term, uint32_t offset) const {
    const std::optional<UniformWord> first = origin(offset);
    const std::optional<UniformWord> second = term.count > 1 ? origin(offset + term.stride) : first;
    return first && second ? second->row - first->row : 0;
  }

  // Whether all places that the terms may pick are evenly spaced, as those from `start` say.
  bool is_regular(const Term* term, uint32_t start, uint32_t offset, UniformWord expected) const {
    if (term == nullptr) return origin(offset) == expected;
    const uint32_t step = rows_per_step(*term, start);
    c_.spend(term->count / 4);
    for (uint32_t i = 0; i < term->count; ++i, expected.row += step) {
      if (!is_regular(term->next, start, offset + i * term->stride, expected)) return false;
    }
    return term->count != 0;
  }

 private:
  Context& c_;
  const Variable& variable_;
};

}  // namespace

void store_to_mirror(Context& c, const Pointer& pointer, const Value* scalars) {
  const Variable& variable = *pointer.variable;
  const bool is_exact = pointer.terms == nullptr;
  const uint32_t first = variable.first_slot + (is_exact ? pointer.offset : 0);
  const uint32_t count = (is_exact ? pointer.type : variable.type)->scalars;
  c.spend(count);
  for (uint32_t i = 0; i < count; ++i) {
    const bool is_uniform = is_exact && origin_of(c.b(), scalars[i]);
    c.slots.store(first + i, is_uniform ? scalars[i] : c.b().zero(c.slots[first + i].type));
  }
}

bool mirrors_uniforms(Context& c, const Pointer& pointer) {
  return pointer.variable->has_mirror() && Mirror(c, *pointer.variable).origin(pointer.offset);
}

Value load_from_mirror(Context& c, const Pointer& pointer, uint32_t offset) {
  Builder& b = c.b();
  const Mirror mirror(c, *pointer.variable);
  const std::optional<UniformWord> first = mirror.origin(offset);
  if (!first) return {};
  if (pointer.terms == nullptr) return mirror.at(offset);
  // Root constants cannot be indexed.
  if (c.shader.resources[b.function()[first->handle].resource()].origin != ir::ResourceOrigin::Descriptor ||
      !mirror.is_regular(pointer.terms, offset, offset, *first)) {
    return {};
  }
  Value row = first->base;
  for (const Term* term = pointer.terms; term != nullptr; term = term->next) {
    const Value part = b.times(term->index, mirror.rows_per_step(*term, offset));
    row = row ? b.iadd(row, part) : part;
  }
  const ir::Type type = mirror.at(offset).type();
  return b.extract(b.emit(Op::LoadConstants, type, {first->handle, b.plus(row, first->row)}), first->column);
}

}  // namespace dovetail::translator
