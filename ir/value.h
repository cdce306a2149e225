// Types and values. The IR is scalar: vectors, matrices and structs exist only inside the translator.
#pragma once

#include <bit>
#include <cstdint>

namespace dovetail::ir {

enum class Type : uint8_t {
  Void,
  Bool,
  I16,
  I32,
  I64,
  F16,
  F32,
  F64,
  Handle,  // A resource. Never selected, merged or passed to a function.
  Tuple,   // Several results, which only `extract` may read.
  Region,  // A block, if or loop, as the target of a jump.
};

constexpr bool is_integer(Type type) { return type >= Type::I16 && type <= Type::I64; }
constexpr bool is_float(Type type) { return type >= Type::F16 && type <= Type::F64; }
constexpr bool is_scalar(Type type) { return type >= Type::Bool && type <= Type::F64; }

constexpr uint32_t bit_width(Type type) {
  switch (type) {
    case Type::Bool: return 1;
    case Type::I16:
    case Type::F16: return 16;
    case Type::I64:
    case Type::F64: return 64;
    default: return 32;
  }
}

constexpr uint64_t all_ones(Type type) { return ~uint64_t{0} >> (64 - bit_width(type)); }
constexpr Type integer_type(uint32_t bits) { return bits == 16 ? Type::I16 : bits == 64 ? Type::I64 : Type::I32; }
constexpr Type float_type(uint32_t bits) { return bits == 16 ? Type::F16 : bits == 64 ? Type::F64 : Type::F32; }

// Names an instruction of a function or a constant of a shader, and carries its type. The default is "no value",
// which stands for an optional operand that is absent. There is no undefined value: zero serves for it.
class Value {
 public:
  constexpr Value() = default;
  static constexpr Value instruction(uint32_t index, Type type) { return Value(index << kIndexShift | code(type)); }
  static constexpr Value constant(uint32_t index, Type type) {
    return Value(kConstantBit | index << kIndexShift | code(type));
  }
  static constexpr Value from_raw(uint32_t raw) { return Value(raw); }

  constexpr explicit operator bool() const { return raw_ != 0; }
  constexpr bool is_constant() const { return (raw_ & kConstantBit) != 0; }
  constexpr bool is_instruction() const { return static_cast<int32_t>(raw_) > 0; }
  constexpr Type type() const { return static_cast<Type>(raw_ & ((1U << kIndexShift) - 1)); }
  constexpr uint32_t index() const { return (raw_ & ~kConstantBit) >> kIndexShift; }
  // An instruction's index, 0 for no value, and more than any index for a constant.
  constexpr uint32_t position() const { return raw_ >> kIndexShift; }
  // Twice the type, plus one for a constant.
  constexpr uint32_t kind() const { return std::rotl(raw_, 1) & ((2U << kIndexShift) - 1); }
  // Orders instructions by position, and constants after them all.
  constexpr uint32_t raw() const { return raw_; }
  constexpr bool operator==(const Value&) const = default;

 private:
  static constexpr uint32_t kIndexShift = 4;
  static constexpr uint32_t kConstantBit = 1U << 31;
  static constexpr uint32_t code(Type type) { return static_cast<uint32_t>(type); }
  constexpr explicit Value(uint32_t raw) : raw_(raw) {}

  uint32_t raw_ = 0;
};

}  // namespace dovetail::ir
