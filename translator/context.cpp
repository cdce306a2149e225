#include "translator/context.h"

#include <algorithm>

#include "translator/memory/memory.h"
#include "translator/values/numbers.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {

Context::Context(ir::Arena& scratch, ir::Shader& target, const Options& translation_options)
    : arena(scratch),
      shader(target),
      options(translation_options),
      globals(scratch),
      escaped(scratch),
      outputs(scratch),
      constant_arrays(scratch),
      kept_functions(scratch),
      slots(scratch),
      addressed_memory{.home = Home::Address, .layout = Layout::Bytes},
      non_uniform_(scratch),
      overwritten_(scratch) {
  globals.reserve(16);
}

void Context::start_function(ir::Function& function, uint32_t expected_size) {
  builder_.emplace(shader, function, options.optimise ? ir::Algebra::On : ir::Algebra::Off, expected_size);
  buffers = {};
  non_uniform_.clear();
  for (; !overwritten_.empty(); overwritten_.pop_back()) *overwritten_.back().first = overwritten_.back().second;
}

Value Context::index(Id id) {
  const Operand found = operand(id, 1);
  if (found.type->kind != TypeKind::Int || !ir::is_integer(found[0].type())) fail_not_a(id, "an integer");
  return b().resize(ir::Type::I32, as_signed(b(), found[0], *found.type), true);
}

std::span<const Value> Context::indices(Id id) {
  const Operand found = operand(id);
  if (found.type->bits == 32) return found.span();
  const std::span<Value> wide = new_scalars(found.size());
  for (uint32_t i = 0; i < wide.size(); ++i)
    wide[i] = b().resize(ir::Type::I32, as_signed(b(), found[i], *found.type), true);
  return wide;
}

uint32_t Context::constant(Id id) {
  const Value found = scalar(fixed(id));
  if (!found.is_constant()) fail_not_a(id, "a constant");
  return static_cast<uint32_t>(b().bits(found));
}

Definition Context::describe(const Type& type, const Pointer& pointer, Definition::Kind kind) {
  Definition made{&type, kind};
  made.pointer = &keep(pointer);
  return made;
}

void Context::result(const Instruction& inst, std::span<const Value> scalars) {
  const std::span<Value> defined = result(inst);
  if (defined.size() != scalars.size()) fail_wrong_size(inst.result(), size32(defined), size32(scalars));
  std::ranges::copy(scalars, defined.begin());
}

const Value* Context::materialise(const Definition& value) {
  switch (value.kind) {
    case Definition::Kind::Pointer: return pointer_to_scalars(*this, *value.pointer, *value.type).data();
    case Definition::Kind::Unloaded: return load(*this, *value.pointer).data();
    case Definition::Kind::Product: return multiply_out(*this, *value.product);
    default: fail(Invalid, word(), "only an atomic operation may use a texel pointer");
  }
}

const Pointer& Context::pointer_from_scalars(Id id) {
  const Operand found = operand(id);
  if (found.type->kind != TypeKind::Pointer || found.type->element == nullptr) fail_not_a(id, "a pointer");
  return keep(scalars_to_pointer(*this, found));
}

void Context::mark_non_uniform(Value index) {
  if (!index.is_instruction()) return;
  if (index.index() >= non_uniform_.size()) non_uniform_.resize(index.index() + 1);
  non_uniform_[index.index()] = true;
}

void Context::mark_non_uniform(const Definition& value) {
  if (value.kind == Definition::Kind::Pointer || value.kind == Definition::Kind::Unloaded) {
    mark_non_uniform(value.pointer->element);
  } else if (value.kind == Definition::Kind::Scalars) {
    for (const Value scalar : operand(value).span()) mark_non_uniform(scalar);
  } else if (value.kind == Definition::Kind::Texel) {
    mark_non_uniform(value.texel->image[1]);
  }
}

bool Context::is_non_uniform(Value index) {
  return index.is_instruction() && index.index() < non_uniform_.size() && non_uniform_[index.index()];
}

void Context::fail_too_large() const {
  fail(OverLimit, word(), "a value or variable is larger than the limit of %u scalars", ir::limits::kAggregateScalars);
}

void Context::fail_over_budget() const {
  fail(OverLimit, word(), "inlining and aggregates take the shader past the limit of %u steps of translation",
       ir::limits::kTranslationSteps);
}

void Context::fail_not_a(Id id, const char* what) const { fail(Invalid, word(), "%%%u is not %s", id, what); }

void Context::fail_wrong_size(Id id, uint32_t size, uint32_t expected) const {
  fail(Invalid, word(), "%%%u has %u scalars where %u are expected", id, size, expected);
}

}  // namespace dovetail::translator
