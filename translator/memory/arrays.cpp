// Variables that live in the IR's flat arrays. One whose scalars are all of a type gets an array of that type, and any
// other an array of words. Workgroup memory is words where it can be, since DXIL's atomics are for integers only.
#include <algorithm>

#include "translator/memory/memory.h"
#include "translator/values/numbers.h"

namespace dovetail::translator {
namespace {

ArrayId add_array(Context& c, ir::ArrayStorage storage, ir::Type type, uint32_t length) {
  if (length > ir::limits::kAggregateScalars) c.fail_too_large();
  c.spend(4);
  return c.shader.arrays.add({.storage = storage, .type = type, .length = std::max(length, 1U)});
}

// A variable pointer must mean the same in each variable that it may name, in whichever module.
bool may_escape(const Context& c, const Variable& variable) { return variable.use->escapes || c.units.size() > 1; }

bool needs_words(const Context& c, const Variable& variable, ir::ArrayStorage storage) {
  const ir::Type scalar = variable.type->scalar;
  return scalar <= ir::Type::Bool || (storage == ir::ArrayStorage::Shared &&
                                      (may_escape(c, variable) || scalar == ir::Type::F32 || scalar == ir::Type::F64));
}

// Resolves the part of a pointer that its scalars share.
class ArrayAccess {
 public:
  ArrayAccess(Context& c, const Pointer& pointer, const Access& access)
      : c_(c),
        b_(c.b()),
        variable_(*pointer.variable),
        base_(sum_terms(c, pointer.terms)),
        flags_(flags_of(pointer, access) & ir::kVolatile) {}

  Location locate(uint32_t offset, const Type& type) {
    Location location{.array = variable_.array};
    if (variable_.home == Home::Payload && variable_.type->kind == TypeKind::Struct) {
      const std::span<const Member> members = variable_.type->members;
      const auto member = std::ranges::upper_bound(members, offset, {}, &Member::first_word) - 1;
      location.array = ArrayId(variable_.array.index() + static_cast<uint32_t>(member - members.begin()));
      offset -= member->first_word;
    }
    location.coordinates[0] = b_.plus(base_, offset);
    if (type.bits == 64 && variable_.wide_array) {
      location.array = variable_.wide_array;
      location.coordinates[0] = b_.with(Op::LShr, location.coordinates[0], 1);
    }
    return location;
  }

  Value load(uint32_t offset, const Type& type) {
    const Location location = locate(offset, type);
    const Value first = load(location);
    if (first.type() == type.scalar) return first;
    if (first.type() == ir::Type::I64) return b_.bitcast(type.scalar, first);
    if (type.bits != 64) return from_word(b_, first, type);
    return join_words(b_, type.scalar, first, load(locate(offset + 1, type)));
  }

  void store(uint32_t offset, const Type& type, Value scalar) {
    const Location location = locate(offset, type);
    if (type_of(location) == ir::Type::I64) scalar = b_.bitcast(ir::Type::I64, scalar);
    if (type_of(location) == scalar.type()) return store(location, scalar);
    if (type.bits != 64) return store(location, to_word(b_, scalar));
    const auto [low, high] = split_words(b_, scalar);
    store(location, low);
    store(locate(offset + 1, type), high);
  }

 private:
  ir::Type type_of(const Location& location) const { return c_.shader.arrays[location.array].type; }
  Value load(const Location& at) { return b_.emit(Op::LoadArray, type_of(at), {at.coordinates[0]}, at.array, flags_); }
  void store(const Location& at, Value value) {
    b_.emit(Op::StoreArray, value.type(), {at.coordinates[0], value}, at.array, flags_);
  }

  Context& c_;
  Builder& b_;
  const Variable& variable_;
  Value base_;
  uint8_t flags_;
};

}  // namespace

bool has_wide_atomics(const Context& c, const Variable& variable) {
  const auto declares = [](const TranslationUnit& unit) { return unit.module->capabilities.int64_atomics; };
  return variable.type->words != variable.type->scalars &&
         (variable.use->has_wide_atomics || (may_escape(c, variable) && std::ranges::any_of(c.units, declares)));
}

uint64_t shared_array_bytes(const Context& c, const Variable& variable) {
  const Type& type = *variable.type;
  if (!needs_words(c, variable, ir::ArrayStorage::Shared))
    return uint64_t{type.scalars} * ir::bit_width(type.scalar) / 8;
  return uint64_t{4} * (has_wide_atomics(c, variable) ? 2 * uint64_t{type.words} + 1 : type.words);
}

void make_array(Context& c, Variable& variable, ir::ArrayStorage storage) {
  const Type& type = *variable.type;
  const bool has_words = needs_words(c, variable, storage);
  variable.home = Home::Array;
  variable.layout = has_words ? Layout::Words : Layout::Scalars;
  variable.array = add_array(c, storage, has_words ? ir::Type::I32 : type.scalar, type.size(variable.layout));
  if (storage == ir::ArrayStorage::Shared && has_words && has_wide_atomics(c, variable)) {
    variable.wide_array = add_array(c, storage, ir::Type::I64, (type.words + 1) / 2);
  }
}

void make_constant_array(Context& c, Variable& variable, Operand data) {
  // Every variable that holds this constant gets the constant's type, and so the same layout.
  variable.type = data.type;
  make_array(c, variable, ir::ArrayStorage::Constant);
  variable.home = Home::Constant;
  c.spend(size32(c.constant_arrays) / 16);
  const auto known = std::ranges::find(c.constant_arrays, data, &ConstantArray::data);
  if (known != c.constant_arrays.end()) {
    c.shader.arrays.pop_back();
    variable.array = known->array;
    return;
  }
  c.constant_arrays.push_back({data, variable.array});
  ir::Array& array = c.shader.arrays.back();
  Vec<Value>& elements = c.shader.array_data;
  array.first_constant = size32(elements);
  c.spend(data.size());
  for (const Value scalar : data.span()) {
    if (scalar.type() == array.type) {
      elements.push_back(scalar);
    } else if (ir::bit_width(scalar.type()) != 64) {
      elements.push_back(c.b().constant(array.type, c.b().bits(scalar)));
    } else {
      const uint64_t bits = c.b().bits(scalar);
      elements.append({c.b().constant(array.type, bits), c.b().constant(array.type, bits >> 32)});
    }
  }
  elements.resize(array.first_constant + array.length, c.b().zero(array.type));
}

void make_payload(Context& c, Variable& variable) {
  const Type& type = *variable.type;
  if (std::ranges::count(c.shader.arrays, ir::ArrayStorage::Payload, &ir::Array::storage) != 0) {
    fail(Invalid, c.word(), "an entry point has two task payloads");
  }
  const Module& module = c.module();
  variable.home = Home::Payload;
  variable.layout = Layout::Words;
  variable.array = c.shader.arrays.next_id();
  // Words would make narrow scalars count for more than Vulkan says. The two stages see one type, and so agree.
  if (type.packed_bytes / 4 < type.words) {
    variable.layout = Layout::Packed;
    add_array(c, ir::ArrayStorage::Payload, ir::Type::I32, (type.packed_bytes + 3) / 4);
    c.shader.arrays.back().name = c.shader.add_name(module.name(variable.use->id));
    return;
  }
  if (type.kind != TypeKind::Struct) add_array(c, ir::ArrayStorage::Payload, ir::Type::I32, type.words);
  for (const Member& member : type.members) add_array(c, ir::ArrayStorage::Payload, ir::Type::I32, member.type->words);
  const std::span arrays = std::span(c.shader.arrays).subspan(variable.array.index());
  if (type.kind != TypeKind::Struct) arrays[0].name = c.shader.add_name(module.name(variable.use->id));
  module.for_each_decoration(type.id, [&](const Decoration& decoration) {
    if (decoration.kind != kMemberName || decoration.member >= arrays.size()) return;
    arrays[decoration.member].name = c.shader.add_name(module.at(decoration.word).name(decoration.first_operand));
  });
}

void load_from_array(Context& c, const Pointer& pointer, Value* scalars, const Access& access) {
  ArrayAccess array(c, pointer, access);
  for_each_scalar(
      c, *pointer.type, pointer.variable->layout, {}, pointer.offset, [&](uint32_t offset, const Type& type) {
        const Value uniform = pointer.variable->has_mirror() ? load_from_mirror(c, pointer, offset) : Value();
        *scalars++ = uniform ? uniform : array.load(offset, type);
      });
}

void store_to_array(Context& c, const Pointer& pointer, const Value* scalars, const Access& access) {
  if (pointer.variable->has_mirror()) store_to_mirror(c, pointer, scalars);
  ArrayAccess array(c, pointer, access);
  for_each_scalar(c, *pointer.type, pointer.variable->layout, {}, pointer.offset,
                  [&](uint32_t offset, const Type& type) { array.store(offset, type, *scalars++); });
}

Location locate_in_array(Context& c, const Pointer& pointer) {
  return ArrayAccess(c, pointer, {}).locate(pointer.offset, *pointer.type);
}

}  // namespace dovetail::translator
