// Pointers, loads and stores.
#pragma once

#include <array>
#include <optional>
#include <span>

#include "translator/context.h"

namespace dovetail::translator {

struct Access {
  uint8_t flags = 0;  // ir::kCoherent and ir::kVolatile.
  // For the interpolation functions: how to read an input.
  Op interpolation = Op::Nop;
  std::span<const Value> interpolation_operands;
};

// What the instruction, the variable and the types on the way say together.
inline uint8_t flags_of(const Pointer& pointer, const Access& access) {
  return access.flags | pointer.access_flags | pointer.type->access_flags | pointer.variable->access_flags;
}

// memory.cpp
std::span<const Value> load(Context& c, const Pointer& pointer, const Access& access = {});
void store(Context& c, const Pointer& pointer, std::span<const Value> scalars, const Access& access = {});
// These two leave a struct or array in memory where they can.
Definition load_value(Context& c, const Pointer& pointer, const Access& access = {});
void store_value(Context& c, const Pointer& pointer, const Definition& value, const Access& access = {});
void translate_load(Context& c, const Instruction& inst);
void translate_store(Context& c, const Instruction& inst);

// large_values.cpp. Both do nothing where loops would not pay.
bool store_in_loops(Context& c, const Pointer& pointer, const Definition& value, const Access& access);
std::optional<Pointer> take_snapshot(Context& c, const Pointer& pointer, const Access& access);

// mirrors.cpp: for a variable that has one. A load gives no value if the array has to be read.
void store_to_mirror(Context& c, const Pointer& pointer, const Value* scalars);
Value load_from_mirror(Context& c, const Pointer& pointer, uint32_t offset);
// For any variable: whether the first scalar there is known to be uniform data.
bool mirrors_uniforms(Context& c, const Pointer& pointer);

// pointers.cpp
void step_into(Context& c, Pointer& pointer, Value index);
// The sum of a pointer's terms, each stride divided by `unit`.
Value sum_terms(Context& c, const Term* terms, uint32_t unit = 1);
std::span<const Value> pointer_to_scalars(Context& c, const Pointer& pointer, const Type& type);
Pointer scalars_to_pointer(Context& c, Operand operand);
// The variables of a storage class that the entry point's variable pointers may name.
Vec<Variable*> pointer_targets(Context& c, spv::StorageClass storage);
void translate_access_chain(Context& c, const Instruction& inst);
void translate_pointer_comparison(Context& c, const Instruction& inst);

// Where an atomic operation acts: in a resource, or in an array if there is no handle.
struct Location {
  Value handle;
  std::array<Value, 3> coordinates{};
  ArrayId array;
  Value shift;  // Of a 32-bit word within an element of 64 bits.
};

// arrays.cpp
void make_array(Context& c, Variable& variable, ir::ArrayStorage storage);
// What that would take for a workgroup variable.
uint64_t shared_array_bytes(const Context& c, const Variable& variable);
bool has_wide_atomics(const Context& c, const Variable& variable);
void make_constant_array(Context& c, Variable& variable, Operand data);
void make_payload(Context& c, Variable& variable);
void load_from_array(Context& c, const Pointer& pointer, Value* scalars, const Access& access);
void store_to_array(Context& c, const Pointer& pointer, const Value* scalars, const Access& access);
Location locate_in_array(Context& c, const Pointer& pointer);

// buffers.cpp: anything whose layout counts bytes.
void load_from_buffer(Context& c, const Pointer& pointer, Value* scalars, const Access& access);
void store_to_buffer(Context& c, const Pointer& pointer, const Value* scalars, const Access& access);
Location locate_in_buffer(Context& c, const Pointer& pointer);
void translate_array_length(Context& c, const Instruction& inst);

// workgroup.cpp
void clear_workgroup_variable(Context& c, const Variable& variable);

// ports.cpp
void load_from_ports(Context& c, const Pointer& pointer, Value* scalars, const Access& access);
void store_to_ports(Context& c, const Pointer& pointer, const Value* scalars);

// atomics.cpp
Value emit_atomic(Builder& b, const Location& location, ir::AtomicOp op, Value operand);

// texels.cpp
Location locate_texel(Context& c, const TexelPointer& texel, const Type& type);

// Calls `visit(offset, type)` for each scalar of a type, in order. For a scalar of an address or other handle, `type`
// is that of the whole handle.
template <class Visit>
void for_each_scalar(Context& c, const Type& type, Layout layout, const MatrixLayout& matrix, uint32_t offset,
                     Visit&& visit) {
  if (type.kind == TypeKind::Struct) {
    c.spend(type.length);
    for (const Member& member : type.members) {
      for_each_scalar(c, *member.type, layout, member.matrix, offset + member.start(layout), visit);
    }
  } else if (type.kind > TypeKind::Vector) {
    const uint32_t stride = element_stride(type, layout, matrix);
    for (uint32_t i = 0; i < type.length && type.scalars != 0; ++i) {
      for_each_scalar(c, *type.element, layout, matrix, offset + i * stride, visit);
    }
  } else {
    const bool is_vector = type.kind == TypeKind::Vector;
    const uint32_t stride = is_vector ? element_stride(type, layout, matrix) : counts_bytes(layout) ? 4 : 1;
    for (uint32_t i = 0; i < type.scalars; ++i) visit(offset + i * stride, is_vector ? *type.element : type);
  }
}

// For memory that cannot be indexed: calls `visit(offset, condition)` for each place that the terms may pick. Without
// terms there is one, and its condition is no value. `needs_first` false spares the first place's condition too.
template <class Visit>
void for_each_place(Context& c, const Term* term, uint32_t offset, Value condition, bool needs_first, Visit&& visit) {
  if (term == nullptr) return visit(offset, condition);
  if (term->count == 0) fail(Invalid, c.word(), "this pointer has no bound on its index");
  c.spend(term->count);
  for (uint32_t i = 0; i < term->count; ++i) {
    Value chosen = condition;
    if (i > 0 || needs_first) {
      chosen = c.b().with(Op::IEq, term->index, i);
      if (condition) chosen = c.b().bit_and(condition, chosen);
    }
    for_each_place(c, term->next, offset + i * term->stride, chosen, needs_first, visit);
  }
}

// Fills `scalars` with what `read(offset, scalars)` gives at the place that the terms pick. A later place overrides an
// earlier one, so the first of each term needs no test.
template <class Read>
void select_place(Context& c, const Pointer& pointer, Value* scalars, Read&& read) {
  if (pointer.terms == nullptr) return read(pointer.offset, scalars);
  const std::span<Value> candidate = c.new_scalars(pointer.type->scalars);
  for_each_place(c, pointer.terms, pointer.offset, Value(), false, [&](uint32_t offset, Value condition) {
    c.spend(size32(candidate));
    read(offset, candidate.data());
    for (size_t i = 0; i < candidate.size(); ++i) {
      scalars[i] = condition ? c.b().select(condition, candidate[i], scalars[i]) : candidate[i];
    }
  });
}

// Runs `act(row)`, which fills `results`, for the first of `rows` whose `test(row)` holds, or else for the last.
template <class Test, class Act>
void branch_to_one(Context& c, size_t rows, std::span<Value> results, Test&& test, Act&& act) {
  Builder& b = c.b();
  Vec<Value> table(results.size() * rows, c.arena);
  const Value block = b.open_block();
  for (size_t row = 0; row < rows; ++row) {
    c.spend(size32(results));
    if (row + 1 < rows) b.open_if(test(row));
    act(row);
    for (size_t i = 0; i < results.size(); ++i) table[i * rows + row] = results[i];
    b.exit(block);
    b.end();
  }
  for (size_t i = 0; i < results.size(); ++i) results[i] = b.phi(std::span(table).subspan(i * rows, rows));
}

// Runs `act(pointer, results)` on the variable that a variable pointer names, in a branch for each if that is only
// known at run time: DXIL cannot choose between handles or arrays.
template <class Act>
void for_chosen_variable(Context& c, const Pointer& pointer, std::span<Value> results, Act&& act) {
  if (pointer.variable->home != Home::Chosen) return act(pointer, results.data());
  const Vec<Variable*> candidates = pointer_targets(c, pointer.variable->use->storage);
  const auto is_chosen = [&](size_t row) { return c.b().with(Op::IEq, pointer.choice, candidates[row]->number); };
  branch_to_one(c, candidates.size(), results, is_chosen, [&](size_t row) {
    Pointer known = pointer;
    known.variable = candidates[row];
    act(known, results.data());
  });
}

}  // namespace dovetail::translator
