#include "dxil_emit/lower/arrays.h"

#include <algorithm>

#include "ir/base/error.h"

namespace dovetail::dxil {
namespace {

using ir::ArrayStorage;
using ir::ErrorKind;
using ir::fail;
using ir::Stage;

constexpr uint32_t kSequentiallyConsistent = 6;
constexpr uint32_t kCrossThread = 1;

constexpr uint32_t bytes_of(ir::Type type) { return ir::bit_width(type) / 8; }
constexpr uint64_t bytes_of(const ir::Array& array) { return uint64_t{array.length} * bytes_of(array.type); }
constexpr bool is_array_access(Op op) { return ir::info(op).immediate == ir::Immediate::Array; }

Ref update_array(FunctionContext& f, const Inst& inst, Ref pointer) {
  if (inst.type == Type::I64) {
    f.description.need_model(6, "a 64-bit atomic", inst.word);
    f.description.flags.set(Flag::Atomic64OnShared);
  }
  const Ref value = f.lookup(inst.operands[2]);
  if (inst.op == Op::ArrayAtomic) {
    constexpr std::array<uint32_t, 9> kLlvmOperations = {1, 3, 5, 6, 8, 7, 10, 9, 0};  // By ir::AtomicOp.
    const uint64_t operation = f.bits(inst.operands[1]);
    if (operation >= kLlvmOperations.size()) fail(ErrorKind::Internal, inst.word, "the atomic operation is unknown");
    return f.body.add(Record::Atomic, Header::kHasResult, {pointer, value},
                      {kLlvmOperations[static_cast<size_t>(operation)], 0, kSequentiallyConsistent, kCrossThread});
  }
  f.module.types.structure(StructName::None, {f.module.types.of(inst.type), f.module.types.of(Type::Bool)});
  const Ref outcome =
      f.body.add(Record::CompareExchange, Header::kHasResult, {pointer, f.lookup(inst.operands[1]), value},
                 {0, kSequentiallyConsistent, kCrossThread, kSequentiallyConsistent, 0});
  return f.body.add(Record::Extract, Header::kHasResult, {outcome}, {0});
}

}  // namespace

Arrays::Arrays(ShaderContext& context)
    : context_(context),
      shader_(context.description.shader),
      description_(context.description),
      module_(context.module.module),
      places_(module_.arena) {
  const uint32_t first_number = context.module.array_count;
  context.module.array_count += ir::size32(shader_.arrays);
  places_.resize(shader_.arrays.size());
  declare_payload();
  for (const ir::ArrayId id : places_.ids()) {
    const ir::Array& array = shader_.arrays[id];
    Place& place = places_[id];
    if (description_.liveness.arrays[id] == 0 || place.member != kNoIndex || array.storage == ArrayStorage::RayField)
      continue;
    place.type = module_.types.array(module_.types.of(array.type), array.length);
    if (array.storage == ArrayStorage::Local) continue;
    Variable variable{
        {"array", module_.digits(first_number + id.index())}, place.type, AddressSpace::Private, bytes_of(array.type)};
    if (array.storage == ArrayStorage::Constant) {
      variable.initializer = constant_array(array, place.type);
      variable.is_constant = true;
    } else if (array.storage == ArrayStorage::Private) {
      variable.initializer = module_.undef_of(place.type);
    } else {
      // That includes a member of the payload which only the task shader reads.
      if (!has_workgroups(shader_.stage)) fail(ErrorKind::Invalid, 0, "this stage has no workgroup memory");
      place.space = variable.space = AddressSpace::Shared;
      description_.shared_bytes += bytes_of(array);
    }
    place.base = module_.add_variable(variable);
  }
}

// Both sides must agree on the size, so it depends on which members are needed and not on which are live.
void Arrays::declare_payload() {
  const bool task = shader_.stage == Stage::Task;
  if (!task && shader_.stage != Stage::Mesh) return;
  Buffer<TypeId> members(module_.arena);
  bool exists = task;
  for (const ir::ArrayId id : places_.ids()) {
    const ir::Array& array = shader_.arrays[id];
    if (array.storage != ArrayStorage::Payload) continue;
    exists = true;
    if (!array.needed) continue;
    places_[id].member = members.size();
    members.push_back(module_.types.array(module_.types.of(array.type), array.length));
    description_.payload_bytes += bytes_of(array);
  }
  if (!exists) return;
  if (members.empty()) {
    members.push_back(module_.types.of(Type::I32));
    description_.payload_bytes = bytes_of(Type::I32);
  }
  payload_.type = module_.types.structure(StructName::Payload, members);
  payload_.space = task ? AddressSpace::Shared : AddressSpace::Private;
  context_.module.declarations.set_payload_pointer(module_.types.pointer(payload_.type, payload_.space));
  if (!task) return;
  payload_.base = module_.add_variable({{"payload"}, payload_.type, payload_.space});
  description_.shared_bytes += description_.payload_bytes;
}

// LLVM 3.7 has no packed form for an array of halves.
Ref Arrays::constant_array(const ir::Array& array, TypeId type) {
  const bool packed = array.type != Type::F16;
  for (uint32_t at = 0; at < array.length; ++at) {
    const Value element = shader_.array_data[array.first_constant + at];
    module_.elements.push_back(packed ? shader_.constants.bits(element)
                                      : static_cast<uint32_t>(context_.constant(element)));
  }
  return module_.finish_array(packed ? ValueKind::Data : ValueKind::Aggregate, type, array.length);
}

void Arrays::allocate(FunctionContext& f) {
  if (shader_.functions.size() == 1) {
    for (const ir::ArrayId id : places_.ids()) {
      if (description_.liveness.arrays[id] != 0) allocate_array(f, id);
    }
  } else if (!places_.empty()) {
    for (uint32_t index = 0; index < f.function.size(); ++index) {
      const Inst& inst = f.function[index];
      if (f.marks[index] != 0 && is_array_access(inst.op)) allocate_array(f, inst.array());
    }
  }
}

void Arrays::allocate_array(FunctionContext& f, ir::ArrayId id) {
  const ir::Array& array = shader_.arrays[id];
  const bool in_payload = places_[id].member != kNoIndex;
  Place& place = in_payload ? payload_ : places_[id];
  if (std::exchange(place.function, f.id) == f.id) return;
  if (in_payload && shader_.stage == Stage::Mesh) {
    place.base = f.call(DxOp::GetMeshPayload, Type::Void, std::span<const Ref>());
  } else if (array.storage == ArrayStorage::Local) {
    module_.types.pointer(place.type);
    const Ref one = module_.i32(1);
    place.base = f.body.add(Record::Alloca, Header::kHasResult, {one},
                            {place.type, module_.types.of(Type::I32), encode_alignment(bytes_of(array.type))});
  }
}

Ref Arrays::element_pointer(FunctionContext& f, const Inst& inst) {
  const Place& own = places_[inst.array()];
  const Place& place = own.member != kNoIndex ? payload_ : own;
  module_.types.pointer(module_.types.of(inst.type), place.space);  // Some readers look for it in the table.
  const Ref zero = module_.i32(0);
  Ref index = f.lookup(inst.operands[0]);
  if (module_.known_bits(index).value_or(0) >= shader_.arrays[inst.array()].length) index = zero;
  if (own.member == kNoIndex) {
    return f.body.add(Record::ElementPointer, Header::kHasResult, {place.base, zero, index}, {place.type});
  }
  return f.body.add(Record::ElementPointer, Header::kHasResult, {place.base, zero, module_.i32(own.member), index},
                    {place.type});
}

Ref Arrays::access(FunctionContext& f, const Inst& inst) {
  const ArrayStorage storage = shader_.arrays[inst.array()].storage;
  const uint32_t alignment = encode_alignment(bytes_of(inst.type));
  f.note_type(inst.type);
  const Ref pointer = element_pointer(f, inst);
  // Or a driver may move the access out of a loop that waits on it.
  const uint32_t is_volatile =
      storage == ArrayStorage::Shared && (inst.flags & (ir::kVolatile | ir::kCoherent)) != 0 ? 1 : 0;
  if (inst.op == Op::LoadArray) {
    return f.body.add(Record::Load, Header::kHasResult, {pointer},
                      {module_.types.of(inst.type), alignment, is_volatile});
  }
  if (storage == ArrayStorage::Constant || (storage == ArrayStorage::Payload && shader_.stage != Stage::Task)) {
    fail(ErrorKind::Invalid, inst.word, "memory that can only be read is written");
  }
  if (inst.op == Op::StoreArray)
    return f.body.add(Record::Store, 0, {pointer, f.lookup(inst.operands[1])}, {alignment, is_volatile});
  if (storage != ArrayStorage::Shared && storage != ArrayStorage::Payload) {
    fail(ErrorKind::Unsupported, inst.word, "D3D12 has no atomics on an invocation's own memory");
  }
  return update_array(f, inst, pointer);
}

// Compares a constant global with zero, as DXC does: drivers know the name.
Ref lower_opaque(FunctionContext& f) {
  const TypeId word = f.module.types.of(Type::I32);
  const TypeId type = f.module.types.array(word, 1);
  if (f.in_module.opaque_variable == Ref::None) {
    f.module.elements.push_back(0);
    const Ref zeros = f.module.finish_array(ValueKind::Data, type, 1);
    f.in_module.opaque_variable =
        f.module.add_variable({{"dx.break.cond"}, type, AddressSpace::Private, 4, zeros, true});
    f.module.types.pointer(word);
  }
  const Ref zero = f.module.i32(0);
  const Ref pointer =
      f.body.add(Record::ElementPointer, Header::kHasResult, {f.in_module.opaque_variable, zero, zero}, {type});
  const Ref loaded = f.body.add(Record::Load, Header::kHasResult, {pointer}, {word, encode_alignment(4), 0});
  return f.compare(kEqual, loaded, zero);
}

}  // namespace dovetail::dxil
