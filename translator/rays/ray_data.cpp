#include "translator/rays/ray_data.h"

#include <algorithm>

#include "translator/memory/memory.h"
#include "translator/values/numbers.h"

namespace dovetail::translator {

// Where a scalar lies among the fields. Narrow ones share a field, since DXR charges four bytes for each.
struct FieldPlace {
  const Type* type;
  uint32_t field;
  uint32_t shift;
};

struct RayFields {
  std::span<const FieldPlace> places;
  uint32_t count = 0;
  ir::RayVariableId incoming;
  ir::RayVariableId outgoing;
  std::span<const Value> received;  // The scalars that it came with.
};

namespace {

using ir::RayChannel;
using spv::StorageClass;

std::optional<RayChannel> channel_of(StorageClass storage) {
  switch (storage) {
    case StorageClass::RayPayloadKHR:
    case StorageClass::IncomingRayPayloadKHR: return RayChannel::Payload;
    case StorageClass::CallableDataKHR:
    case StorageClass::IncomingCallableDataKHR: return RayChannel::Callable;
    case StorageClass::HitAttributeKHR:
    case StorageClass::HitObjectAttributeNV: return RayChannel::Attributes;
    default: return storage == newer::kHitObjectAttribute ? std::optional(RayChannel::Attributes) : std::nullopt;
  }
}

bool comes_in(ir::Stage stage, StorageClass storage) {
  if (storage == StorageClass::HitAttributeKHR) return has_any(stage, ir::kTakesAttributes);
  if (storage == StorageClass::IncomingCallableDataKHR) return stage == ir::Stage::Callable;
  return storage == StorageClass::IncomingRayPayloadKHR && has_any(stage, ir::kIsCalled) &&
         stage != ir::Stage::Callable;
}

Pointer whole(Variable& variable) { return {.variable = &variable, .type = variable.type}; }

RayFields& fields_of(Context& c, Variable& variable) {
  if (variable.ray_fields != nullptr) return *variable.ray_fields;
  const Type& type = *variable.type;
  if (!type.is_plain)
    fail(Invalid, variable.use->word, "data for another shader cannot hold images or logical pointers");
  if (type.words > ir::kMostRayFields) {
    fail(OverLimit, variable.use->word, "data for another shader is over the limit of %u words", ir::kMostRayFields);
  }
  c.spend(4 * type.scalars);
  const std::span<FieldPlace> places = c.arena.make_span<FieldPlace>(type.scalars);
  uint32_t scalar = 0;
  uint32_t bit = 0;
  for_each_scalar(c, type, Layout::Scalars, {}, 0, [&](uint32_t, const Type& part) {
    const uint32_t alignment = std::min<uint32_t>(part.bits, 32);
    bit = (bit + alignment - 1) / alignment * alignment;
    places[scalar++] = {&part, bit / 32, bit % 32};
    bit += part.bits;
  });
  return *(variable.ray_fields = c.arena.make<RayFields>(RayFields{places, (bit + 31) / 32}));
}

// A field has the name of the outermost member that holds it.
void name_fields(Context& c, const Variable& variable, const ir::RayVariable& made) {
  const Type& type = *variable.type;
  const auto name_scalars = [&](uint32_t first, uint32_t count, ir::NameId name) {
    for (const FieldPlace& place : variable.ray_fields->places.subspan(first, count)) {
      c.shader.arrays[made.field(place.field)].name = name;
      if (place.type->bits == 64) c.shader.arrays[made.field(place.field + 1)].name = name;
    }
  };
  name_scalars(0, type.scalars, made.name);
  variable.module->for_each_decoration(type.id, [&](const Decoration& decoration) {
    c.spend(1);
    if (decoration.kind != kMemberName || decoration.member >= type.members.size()) return;
    const Member& member = type.members[decoration.member];
    c.spend(member.type->scalars);
    name_scalars(member.first_scalar, member.type->scalars,
                 c.shader.add_name(variable.module->at(decoration.word).name(decoration.first_operand)));
  });
}

ir::RayVariableId declare_fields(Context& c, Variable& variable, bool incoming) {
  const RayFields& fields = fields_of(c, variable);
  const ir::RayVariable made{.channel = channel_of(variable.use->storage).value_or(RayChannel::Payload),
                             .incoming = incoming,
                             .first_field = size32(c.shader.arrays),
                             .fields = fields.count,
                             .name = c.shader.add_name(variable.module->name(variable.use->id)),
                             .word = variable.use->word};
  c.spend(4 * fields.count);
  c.shader.arrays.resize(made.first_field + made.fields, {.storage = ir::ArrayStorage::RayField, .length = 1});
  for (const FieldPlace& place : fields.places) {
    if (place.type->scalar == ir::Type::F32) c.shader.arrays[made.field(place.field)].type = ir::Type::F32;
  }
  name_fields(c, variable, made);
  return c.shader.ray_variables.add(made);
}

std::span<const Value> load_fields(Context& c, const RayFields& fields, ir::RayVariableId id) {
  Builder& b = c.b();
  const ir::RayVariable from = c.shader.ray_variables[id];
  const auto field = [&](uint32_t at) {
    return b.emit(Op::LoadArray, c.shader.arrays[from.field(at)].type, {b.i32(0)}, from.field(at));
  };
  const std::span<Value> scalars = c.new_scalars(size32(fields.places));
  std::ranges::transform(fields.places, scalars.begin(), [&](const FieldPlace& place) {
    const Value word = field(place.field);
    if (place.type->bits == 64) return join_words(b, place.type->scalar, word, field(place.field + 1));
    return word.type() == ir::Type::F32 ? word : from_word(b, b.shifted(Op::LShr, word, place.shift), *place.type);
  });
  return scalars;
}

// Stores each field that has a scalar for which `is_wanted(index)` holds.
template <class Wanted>
void store_fields(Context& c, const RayFields& fields, ir::RayVariableId id, std::span<const Value> scalars,
                  Wanted is_wanted) {
  Builder& b = c.b();
  const ir::RayVariable to = c.shader.ray_variables[id];
  const auto store_field = [&](uint32_t at, Value value) {
    b.emit(Op::StoreArray, value.type(), {b.i32(0), value}, to.field(at));
  };
  for (uint32_t first = 0, end = 0; first < scalars.size(); first = end) {
    const FieldPlace& place = fields.places[first];
    bool wanted = false;
    for (; end < scalars.size() && fields.places[end].field == place.field; ++end) wanted |= is_wanted(end);
    if (!wanted) continue;
    if (place.type->bits == 64) {
      const auto [low, high] = split_words(b, scalars[first]);
      store_field(place.field, low);
      store_field(place.field + 1, high);
      continue;
    }
    Value word = place.type->scalar == ir::Type::F32 ? scalars[first] : to_word(b, scalars[first]);
    for (uint32_t at = first + 1; at < end; ++at) {
      word = b.bit_or(word, b.shifted(Op::Shl, to_word(b, scalars[at]), fields.places[at].shift));
    }
    store_field(place.field, word);
  }
}

}  // namespace

// Before SPIR-V 1.4, an interface lists only inputs and outputs.
bool has_ray_data(const Context& c, const VariableUse& use, bool is_listed) {
  const ir::Stage stage = c.shader.stage;
  if (!ir::is_ray_tracing(stage)) return false;
  const bool is_parameter = use.storage == StorageClass::HitAttributeKHR ||
                            use.storage == StorageClass::IncomingRayPayloadKHR ||
                            use.storage == StorageClass::IncomingCallableDataKHR;
  const bool is_used = is_listed || ((c.module().version() < 0x10400 || c.unit != c.units.data()) && use.is_referenced);
  if (!is_parameter) return is_used || c.module().version() < 0x10400;
  return is_used && (comes_in(stage, use.storage) ||
                     (stage == ir::Stage::Intersection && use.storage == StorageClass::HitAttributeKHR));
}

void load_incoming_data(Context& c) {
  uint32_t channels = 0;
  for (Variable* variable : c.globals) {
    if (!comes_in(c.shader.stage, variable->use->storage)) continue;
    c.b().set_word(variable->use->word);
    RayFields& fields = fields_of(c, *variable);
    fields.incoming = declare_fields(c, *variable, true);
    const uint32_t channel = 1U << static_cast<uint32_t>(c.shader.ray_variables[fields.incoming].channel);
    if ((std::exchange(channels, channels | channel) & channel) != 0) {
      fail(Invalid, c.word(), "an entry point has two variables of the storage class %s",
           name_of(variable->use->storage).c_str());
    }
    fields.received = load_fields(c, fields, fields.incoming);
    if (variable->home != Home::Slots) {
      store(c, whole(*variable), fields.received);
      continue;
    }
    for (uint32_t at = 0; at < fields.received.size(); ++at)
      c.slots.write(variable->first_slot + at, fields.received[at]);
  }
}

// A loop gives a new value to all of a variable, even to the parts that nothing stores.
void store_incoming_data(Context& c) {
  c.spend(size32(c.globals));
  for (Variable* variable : c.globals) {
    const RayFields* fields = variable->ray_fields;
    if (fields == nullptr || !fields->incoming || variable->is_in(StorageClass::HitAttributeKHR)) continue;
    const std::span<const Value> scalars = load(c, whole(*variable));
    store_fields(c, *fields, fields->incoming, scalars, [&](uint32_t at) {
      return scalars[at] != fields->received[at] &&
             (variable->home != Home::Slots || c.slots[variable->first_slot + at].is_stored);
    });
  }
}

Variable& ray_variable_at(Context& c, Id pointer, RayChannel channel) {
  const Pointer found = c.pointer(pointer);
  Variable& variable = *found.variable;
  if (variable.use == nullptr || channel_of(variable.use->storage) != channel || found.type != variable.type) {
    fail(Invalid, c.word(), "%%%u is not a whole variable of the storage class that this instruction takes", pointer);
  }
  return variable;
}

Variable& ray_variable_by_location(Context& c, Id location, RayChannel channel) {
  const uint32_t wanted = c.constant(location);
  c.spend(size32(c.globals));
  Variable* found = nullptr;
  for (Variable* variable : c.globals) {
    if (variable->module != &c.module() || channel_of(variable->use->storage) != channel) continue;
    if (c.module().decoration_value(variable->use->id, spv::Decoration::Location) != wanted) continue;
    if (found == nullptr || comes_in(c.shader.stage, found->use->storage)) found = variable;
  }
  if (found == nullptr) fail(Invalid, c.word(), "no payload or callable data has the location %u", wanted);
  return *found;
}

Value emit_with_data(Context& c, Op op, std::span<const Value> operands, Variable& variable, Transfer transfer) {
  RayFields& fields = fields_of(c, variable);
  if (!fields.outgoing) fields.outgoing = declare_fields(c, variable, false);
  if (transfer != Transfer::Receive) {
    store_fields(c, fields, fields.outgoing, load(c, whole(variable)), [&](uint32_t at) {
      return variable.home != Home::Slots || static_cast<bool>(c.slots[variable.first_slot + at].value);
    });
  }
  const Value result = c.b().emit(op, ir::Type::Void, operands, fields.outgoing);
  if (transfer != Transfer::Send) store(c, whole(variable), load_fields(c, fields, fields.outgoing));
  return result;
}

Variable* reported_attributes(Context& c) {
  c.spend(size32(c.globals));
  const auto found = std::ranges::find_if(
      c.globals, [](const Variable* variable) { return variable->is_in(StorageClass::HitAttributeKHR); });
  return found != c.globals.end() ? *found : nullptr;
}

}  // namespace dovetail::translator
