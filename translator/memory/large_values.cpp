// Fills and copies large structs and arrays with loops, so that the code does not grow with their size.
//
//   float a[4096] = b;        loop { a[i] = b[i] }
//
// The source may be zero, a constant, or a value that is still in memory. A value from memory that can change is
// first copied to an array of its own, which is dead if only the next store wants it.
#include <algorithm>

#include "ir/effects.h"
#include "translator/memory/memory.h"
#include "translator/walk/handlers.h"

namespace dovetail::translator {

// What a snapshot was taken of, and the first instruction after that.
struct Snapshot {
  Pointer source;
  uint32_t taken_at;
};

namespace {

// Up to here, separate stores are no dearer than a loop, and the builder can forward them.
constexpr uint32_t kMostUnrolledScalars = 256;

// Whether a dynamic index costs nothing there.
bool suits_loops(const Pointer& pointer) {
  const Variable& variable = *pointer.variable;
  if (!pointer.type->is_plain || pointer.outer_levels != 0 || variable.is_root_constants()) {
    return false;
  }
  return variable.layout == Layout::Bytes || variable.array;
}

struct Side {
  Pointer pointer;  // A source without a variable is all zeros.
  Access access;

  Side part(Context& c, Value index) const {
    Side inner = *this;
    if (pointer.variable != nullptr) step_into(c, inner.pointer, index);
    return inner;
  }
};

void copy_parts(Context& c, const Side& to, const Side& from) {
  Builder& b = c.b();
  const Type& type = *to.pointer.type;
  if (type.scalars <= kMostUnrolledScalars) {
    const bool is_zero = from.pointer.variable == nullptr;
    return store(c, to.pointer, is_zero ? zeros(c, type) : load(c, from.pointer, from.access), to.access);
  }
  const auto copy_part = [&](Value index) {
    const Side target = to.part(c, index);
    copy_parts(c, target, from.part(c, index));
  };
  if (type.kind == TypeKind::Struct) {
    c.spend(type.length);
    for (uint32_t member = 0; member < type.length; ++member) copy_part(b.i32(member));
    return;
  }
  const Value done = b.open_block();
  b.open_loop(ir::kDontUnroll);
  const Value index = b.param(b.i32(0));
  copy_part(index);
  const Value next = b.plus(index, 1);
  b.exit_if(b.with(Op::IEq, next, type.length), done);
  b.repeat({&next, 1});
  b.end();
  b.end();
}

Variable& temporary(Context& c, const Type& type) {
  c.spend(sizeof(Variable) / sizeof(Value));
  return *c.arena.make<Variable>(
      Variable{&c.module(), c.arena.make<VariableUse>(VariableUse{.word = c.word()}), &type});
}

// The memory that a snapshot came from, if that still holds the same and storing to `to` cannot change a part of it.
Pointer freshest_source(Context& c, const Pointer& to, const Pointer& from) {
  const Snapshot* snapshot = from.variable->snapshot;
  if (snapshot == nullptr || from.type != from.variable->type || !c.b().is_in_current_run(snapshot->taken_at) ||
      (to.variable->layout == Layout::Bytes && snapshot->source.variable->layout == Layout::Bytes)) {
    return from;
  }
  const ir::Function& function = c.b().function();
  const std::span<const ir::Inst> since = std::span(function.code).subspan(snapshot->taken_at);
  c.spend(size32(since) / 8);
  const auto writes = [&](const ir::Inst& inst) {
    return (ir::effects_of(c.shader, function, inst) & (ir::kWritesMemory | ir::kDependsOnLanes)) != 0;
  };
  return std::ranges::any_of(since, writes) ? from : snapshot->source;
}

// Where a loop can read the value. It has no type if there is no such place.
Pointer find_source(Context& c, const Pointer& to, const Definition& value) {
  if (value.kind == Definition::Kind::Unloaded && suits_loops(*value.pointer)) {
    return freshest_source(c, to, *value.pointer);
  }
  if (value.kind != Definition::Kind::Scalars) return {};
  const Operand data = c.operand(value);
  c.spend(data.size() / 8);
  if (!std::ranges::all_of(data.span(), &Value::is_constant)) return {};
  if (std::ranges::all_of(data.span(), [&](Value scalar) { return c.b().bits(scalar) == 0; })) {
    return {.type = value.type};
  }
  Variable& table = temporary(c, *value.type);
  make_constant_array(c, table, data);
  return {&table, table.type};
}

}  // namespace

bool store_in_loops(Context& c, const Pointer& pointer, const Definition& value, const Access& access) {
  if (pointer.type->scalars <= kMostUnrolledScalars || !suits_loops(pointer)) return false;
  if (pointer.type->scalars > ir::limits::kAggregateScalars) c.fail_too_large();
  if (!types_match(c, *pointer.type, *value.type)) return false;
  const Pointer source = find_source(c, pointer, value);
  if (source.type == nullptr) return false;
  copy_parts(c, {pointer, access}, {source});
  if (pointer.variable->has_mirror() && source.variable != nullptr && source.variable->home == Home::UniformBuffer) {
    store_to_mirror(c, pointer, load(c, source).data());
  }
  return true;
}

std::optional<Pointer> take_snapshot(Context& c, const Pointer& pointer, const Access& access) {
  if (pointer.type->scalars <= kMostSlots || !suits_loops(pointer) || mirrors_uniforms(c, pointer)) return std::nullopt;
  Variable& copy = temporary(c, *pointer.type);
  make_array(c, copy, ir::ArrayStorage::Local);
  const Pointer target{&copy, copy.type};
  copy_parts(c, {target}, {pointer, access});
  if (flags_of(pointer, access) == 0) {
    copy.snapshot = c.arena.make<Snapshot>(Snapshot{pointer, c.b().function().size()});
  }
  return target;
}

}  // namespace dovetail::translator
