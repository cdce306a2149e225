// Loads and stores, sent on by the home of their variable.
#include "translator/memory/memory.h"

#include <algorithm>

#include "translator/walk/handlers.h"

namespace dovetail::translator {
namespace {

// Reads the memory operands at `next`, if there are any, and steps over them.
std::optional<Access> read_access(const Instruction& inst, uint32_t& next) {
  using enum spv::MemoryAccessMask;
  if (next >= inst.size()) return std::nullopt;
  const uint32_t mask = inst[next++];
  for (const auto with_operand : {Aligned, MakePointerAvailable, MakePointerVisible}) {
    next += has_bit(mask, with_operand) ? 1 : 0;
  }
  Access access;
  if (has_bit(mask, Volatile)) access.flags |= ir::kVolatile;
  if (has_bit(mask, NonPrivatePointer)) access.flags |= ir::kCoherent;
  return access;
}

// Most loads and stores are of a whole variable or a fixed part of one that lives in slots.
bool is_at_fixed_slots(const Pointer& pointer) {
  return pointer.variable->home == Home::Slots && pointer.terms == nullptr;
}

DOVETAIL_ALWAYS_INLINE void read_slots(Context& c, const Pointer& pointer, uint32_t offset, Value* scalars) {
  const uint32_t first = pointer.variable->first_slot + offset;
  for (uint32_t i = 0, count = pointer.type->scalars; i < count; ++i) scalars[i] = c.slot_value(first + i);
}

// The condition may be no value.
DOVETAIL_ALWAYS_INLINE void write_slots(Context& c, const Pointer& pointer, uint32_t offset,
                                        std::span<const Value> scalars, Value condition) {
  c.spend(size32(scalars));
  uint32_t slot = pointer.variable->first_slot + offset;
  for (const Value scalar : scalars) {
    c.slots.store(slot, condition ? c.b().select(condition, scalar, c.slot_value(slot)) : scalar);
    ++slot;
  }
}

void load_from_slots(Context& c, const Pointer& pointer, Value* scalars) {
  select_place(c, pointer, scalars, [&](uint32_t offset, Value* into) { read_slots(c, pointer, offset, into); });
}

void store_to_slots(Context& c, const Pointer& pointer, std::span<const Value> scalars) {
  for_each_place(c, pointer.terms, pointer.offset, Value(), true,
                 [&](uint32_t offset, Value condition) { write_slots(c, pointer, offset, scalars, condition); });
}

void load_descriptor(Context& c, const Pointer& pointer, Value* scalars) {
  if (pointer.type->is_composite() || pointer.type->is_plain) {
    fail(Invalid, c.word(), "a UniformConstant variable holds something other than descriptors");
  }
  for (uint32_t i = 0; i + 1 < pointer.type->scalars; i += kDescriptorScalars) {
    scalars[i] = c.b().i32(pointer.variable->number);
    scalars[i + 1] = pointer.element ? pointer.element : c.b().i32(0);
  }
}

void load_computed(Context& c, const Pointer& pointer, Value* scalars) {
  select_place(c, pointer, scalars, [&](uint32_t offset, Value* into) {
    for (uint32_t i = 0; i < pointer.type->scalars; ++i) {
      into[i] = compute_built_in(c, pointer.variable->computed, offset + i);
    }
  });
}

// Calls `act(pointer, first scalar)` for each descriptor, vertex or separate member that a pointer to several covers.
template <class Act>
void for_each_element(Context& c, const Pointer& pointer, uint32_t first, Act&& act) {
  const bool is_split = pointer.variable->home == Home::Split;
  if (pointer.outer_levels == 0 && !is_split) return act(pointer, first);
  for (uint32_t i = 0; i < pointer.type->length && pointer.type->scalars != 0; ++i) {
    Pointer element = pointer;
    step_into(c, element, c.b().i32(i));
    for_each_element(c, element, first + (is_split ? pointer.type->members[i].first_scalar : i * element.type->scalars),
                     act);
  }
}

void load_element(Context& c, const Pointer& pointer, Value* scalars, const Access& access) {
  if (counts_bytes(pointer.variable->layout)) return load_from_buffer(c, pointer, scalars, access);
  switch (pointer.variable->home) {
    case Home::Slots: return load_from_slots(c, pointer, scalars);
    case Home::Ports: return load_from_ports(c, pointer, scalars, access);
    case Home::Computed: return load_computed(c, pointer, scalars);
    case Home::Descriptor: return load_descriptor(c, pointer, scalars);
    default: return load_from_array(c, pointer, scalars, access);
  }
}

bool is_read_only(const Context& c, const Variable& variable) {
  return variable.home == Home::UniformBuffer || variable.home == Home::Descriptor || variable.home == Home::Computed ||
         (variable.home == Home::Ports && variable.use->storage == spv::StorageClass::Input) ||
         (variable.home == Home::Payload && c.shader.stage == ir::Stage::Mesh);
}

// Whether loading later, and maybe after the loop that we are in, is the same as loading now. A descriptor's index may
// be uniform here and not there.
bool can_defer_load(const Context& c, const Pointer& pointer) {
  return is_read_only(c, *pointer.variable) &&
         (pointer.variable->home != Home::UniformBuffer || !pointer.element.is_instruction());
}

void store_element(Context& c, const Pointer& pointer, std::span<const Value> scalars, const Access& access) {
  const Variable& variable = *pointer.variable;
  if (variable.home == Home::Slots) return store_to_slots(c, pointer, scalars);
  if (is_read_only(c, variable)) fail(Invalid, c.word(), "a store to %%%u, which is read-only", variable.use->id);
  if (counts_bytes(variable.layout)) return store_to_buffer(c, pointer, scalars.data(), access);
  if (variable.home == Home::Ports) return store_to_ports(c, pointer, scalars.data());
  if (variable.home != Home::Constant) store_to_array(c, pointer, scalars.data(), access);
}

}  // namespace

std::span<const Value> load(Context& c, const Pointer& pointer, const Access& access) {
  const std::span<Value> scalars = c.new_scalars(pointer.type->scalars);
  for_chosen_variable(c, pointer, scalars, [&](const Pointer& chosen, Value* into) {
    for_each_element(c, chosen, 0,
                     [&](const Pointer& element, uint32_t first) { load_element(c, element, into + first, access); });
  });
  return scalars;
}

void store(Context& c, const Pointer& pointer, std::span<const Value> scalars, const Access& access) {
  if (scalars.size() != pointer.type->scalars) fail(Invalid, c.word(), "a store's value is not of its pointer's type");
  c.spend(size32(scalars));
  for_chosen_variable(c, pointer, {}, [&](const Pointer& chosen, Value*) {
    for_each_element(c, chosen, 0, [&](const Pointer& element, uint32_t first) {
      store_element(c, element, scalars.subspan(first, element.type->scalars), access);
    });
  });
}

Definition load_value(Context& c, const Pointer& pointer, const Access& access) {
  const Type& type = *pointer.type;
  if (type.kind >= TypeKind::Array) {
    if (can_defer_load(c, pointer)) return c.describe(type, pointer, Definition::Kind::Unloaded);
    if (const auto copy = take_snapshot(c, pointer, access)) return c.describe(type, *copy, Definition::Kind::Unloaded);
  }
  return {&type, Definition::Kind::Scalars, {load(c, pointer, access).data()}};
}

void store_value(Context& c, const Pointer& pointer, const Definition& value, const Access& access) {
  if (pointer.variable->home == Home::Constant) return;
  if (pointer.variable->home == Home::Split && types_match(c, *pointer.type, *value.type)) {
    for (uint32_t member = 0; member < pointer.type->length; ++member) {
      Pointer part = pointer;
      step_into(c, part, c.b().i32(member));
      store_value(c, part, extract_part(c, value, {&member, 1}), access);
    }
    return;
  }
  if (pointer.type->kind >= TypeKind::Array && store_in_loops(c, pointer, value, access)) return;
  store(c, pointer, c.operand(value).span(), access);
}

void translate_load(Context& c, const Instruction& inst) {
  const Pointer& pointer = c.pointer(inst[op_load::kPointer]);
  if (is_at_fixed_slots(pointer) && pointer.type->kind < TypeKind::Array) {
    Value* scalars = c.new_scalars(pointer.type->scalars).data();
    read_slots(c, pointer, pointer.offset, scalars);
    return c.define(inst.result(), *pointer.type, scalars);
  }
  uint32_t next = op_load::kAccess;
  const Access access = read_access(inst, next).value_or(Access());
  if (pointer.type->kind >= TypeKind::Array) return c.define(inst.result(), load_value(c, pointer, access));
  c.define(inst.result(), *pointer.type, load(c, pointer, access).data());
}

void translate_store(Context& c, const Instruction& inst) {
  const Pointer& pointer = c.pointer(inst[op_store::kPointer]);
  const Definition& object = c.value(inst[op_store::kObject]);
  if (is_at_fixed_slots(pointer) && object.type == pointer.type && object.kind == Definition::Kind::Scalars &&
      object.type->kind < TypeKind::Array && inst.opcode() == spv::Op::OpStore) {
    return write_slots(c, pointer, pointer.offset, {object.scalars, object.type->scalars}, Value());
  }
  uint32_t next = op_store::kAccess;
  const Access access = read_access(inst, next).value_or(Access());
  const Definition value = inst.opcode() == spv::Op::OpCopyMemory ? load_value(c, c.pointer(inst[op_store::kObject]),
                                                                               read_access(inst, next).value_or(access))
                                                                  : object;
  store_value(c, pointer, value, access);
}

}  // namespace dovetail::translator
