#include "dxil_emit/llvm/types.h"

#include <algorithm>

namespace dovetail::dxil {
namespace {

using ir::Type;

enum TypeCode : uint8_t {
  kVoid = 2,
  kFloat = 3,
  kDouble = 4,
  kInteger = 7,
  kPointer = 8,
  kHalf = 10,
  kArray = 11,
  kVector = 12,
  kMetadata = 16,
  kLiteralStruct = 18,
  kNamedStruct = 20,
  kFunction = 21,
};

constexpr uint32_t kFirstTableSize = 128;

}  // namespace

std::string_view name_of(StructName name) {
  static constexpr auto kNames = std::to_array<std::string_view>(
      {"", "dx.types.Handle", "dx.types.ResRet.f32", "dx.types.ResRet.i32", "dx.types.ResRet.i16",
       "dx.types.CBufRet.f32", "dx.types.CBufRet.i32", "dx.types.Dimensions", "dx.types.fouri32",
       "dx.types.splitdouble", "dx.types.SamplePos", "dx.types.ResBind", "dx.types.ResourceProperties",
       "struct.Payload", "Res", "struct.RayPayload", "struct.CallableData", "struct.HitAttributes",
       "dx.types.HitObject"});
  return kNames[static_cast<size_t>(name)];
}

TypeTable::TypeTable(ir::Arena& arena) : records_(arena, kFirstTableSize / 2), operands_(arena, 192), table_(arena) {
  table_.append(kFirstTableSize, kUnknown);
  basic_.fill(kUnknown);
  add(kMetadata, StructName::None, {});  // No record names it, but vkd3d refuses a module without it.
}

TypeId TypeTable::make_basic(Type type) {
  TypeId& id = basic_[static_cast<size_t>(type)];
  switch (type) {
    case Type::Void: return id = add(kVoid, StructName::None, {});
    case Type::F16: return id = add(kHalf, StructName::None, {});
    case Type::F32: return id = add(kFloat, StructName::None, {});
    case Type::F64: return id = add(kDouble, StructName::None, {});
    case Type::Handle: return id = structure(StructName::Handle, {pointer(byte())});
    default: return id = add(kInteger, StructName::None, std::array{ir::bit_width(type)});
  }
}

TypeId TypeTable::make_byte() { return byte_ = add(kInteger, StructName::None, std::array{8U}); }

TypeId TypeTable::pointer(TypeId pointee, AddressSpace space) {
  return intern(kPointer, StructName::None, std::array{pointee, static_cast<uint32_t>(space)});
}

TypeId TypeTable::array(TypeId element, uint32_t length) {
  return intern(kArray, StructName::None, std::array{length, element});
}

TypeId TypeTable::vector(TypeId element, uint32_t length) {
  return intern(kVector, StructName::None, std::array{length, element});
}

TypeId TypeTable::structure(StructName name, std::span<const TypeId> members, uint32_t number) {
  return intern(name == StructName::None ? kLiteralStruct : kNamedStruct, name, members, number);
}

TypeId TypeTable::function(std::span<const TypeId> result_and_parameters) {
  return intern(kFunction, StructName::None, result_and_parameters);
}

TypeId TypeTable::add(uint8_t code, StructName name, std::span<const uint32_t> operands, uint32_t number) {
  records_.push_back({code, name, number, operands_.size(), ir::size32(operands)});
  uint32_t* stored = operands_.extend(operands.size());
  for (const uint32_t operand : operands) *stored++ = operand;
  return records_.size() - 1;
}

TypeId& TypeTable::slot_for(uint8_t code, StructName name, std::span<const uint32_t> wanted, uint32_t number) {
  uint32_t hash = code + (static_cast<uint32_t>(name) << 8) + (number << 16);
  for (const uint32_t operand : wanted) hash = hash * 33 + operand;
  for (auto at = static_cast<uint32_t>(hash * uint64_t{0x9e3779b97f4a7c15} >> 40);; ++at) {
    TypeId& slot = table_[at & (table_.size() - 1)];
    if (slot == kUnknown) return slot;
    const Entry& record = records_[slot];
    if (record.code == code && record.name == name && record.number == number &&
        std::ranges::equal(operands(record), wanted))
      return slot;
  }
}

TypeId TypeTable::intern(uint8_t code, StructName name, std::span<const uint32_t> operands, uint32_t number) {
  if (records_.size() * 2 > table_.size()) rehash();
  TypeId& slot = slot_for(code, name, operands, number);
  if (slot == kUnknown) slot = add(code, name, operands, number);
  return slot;
}

void TypeTable::rehash() {
  const uint32_t size = table_.size() * 4;
  table_.clear();
  table_.append(size, kUnknown);
  for (TypeId id = 0; id < records_.size(); ++id) {
    slot_for(records_[id].code, records_[id].name, operands(records_[id]), records_[id].number) = id;
  }
}

}  // namespace dovetail::dxil
