// A module's LLVM types, numbered in order of first use and kept as the records that describe them.
#pragma once

#include <array>
#include <cstdint>
#include <initializer_list>
#include <span>
#include <string_view>

#include "dxil_emit/llvm/buffer.h"
#include "ir/value.h"

namespace dovetail::dxil {

using TypeId = uint32_t;

enum class AddressSpace : uint8_t { Private = 0, Shared = 3 };

// The validator finds the dx.types by name.
enum class StructName : uint8_t {
  None,
  Handle,
  ResRetF32,
  ResRetI32,
  ResRetI16,
  CBufRetF32,
  CBufRetI32,
  Dimensions,
  FourI32,
  SplitDouble,
  SamplePos,
  ResBind,
  ResourceProperties,
  Payload,
  Resource,
  RayPayload,
  CallableData,
  HitAttributes,
  HitObject,
};
std::string_view name_of(StructName name);

class TypeTable {
 public:
  struct Entry {
    uint8_t code;  // Structs and functions are written with a zero before their operands: not packed, not variadic.
    StructName name;
    uint32_t number;  // Unless it is 0, it follows the name.
    uint32_t first_operand;
    uint32_t operand_count;
  };

  explicit TypeTable(ir::Arena& arena);

  // Void, a scalar or a handle.
  TypeId of(ir::Type type) {
    const TypeId known = basic_[static_cast<size_t>(type)];
    return known != kUnknown ? known : make_basic(type);
  }
  TypeId byte() { return byte_ != kUnknown ? byte_ : make_byte(); }
  TypeId pointer(TypeId pointee, AddressSpace space = AddressSpace::Private);
  TypeId array(TypeId element, uint32_t length);
  TypeId vector(TypeId element, uint32_t length);
  // Structs of one name need numbers of their own wherever a function is named after them.
  TypeId structure(StructName name, std::span<const TypeId> members, uint32_t number = 0);
  TypeId structure(StructName name, std::initializer_list<TypeId> members) {
    return structure(name, std::span(members.begin(), members.size()));
  }
  TypeId function(std::span<const TypeId> result_and_parameters);

  const Buffer<Entry>& records() const { return records_; }
  std::span<const uint32_t> operands(const Entry& record) const {
    return operands_.slice(record.first_operand, record.operand_count);
  }
  uint32_t operand_count() const { return operands_.size(); }

 private:
  static constexpr TypeId kUnknown = ~0U;

  TypeId make_basic(ir::Type type);
  TypeId make_byte();
  TypeId add(uint8_t code, StructName name, std::span<const uint32_t> operands, uint32_t number = 0);
  TypeId intern(uint8_t code, StructName name, std::span<const uint32_t> operands, uint32_t number = 0);
  TypeId& slot_for(uint8_t code, StructName name, std::span<const uint32_t> wanted, uint32_t number);
  void rehash();

  Buffer<Entry> records_;
  Buffer<uint32_t> operands_;
  Buffer<TypeId> table_;
  std::array<TypeId, static_cast<size_t>(ir::Type::Handle) + 1> basic_{};
  TypeId byte_ = kUnknown;
};

}  // namespace dovetail::dxil
