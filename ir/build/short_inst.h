// An instruction of at most two operands, as most are, on its way through the builder. It is the first two words of
// its Inst, so it travels in registers, and is hashed, compared and stored a word at a time.
#pragma once

#include <array>
#include <bit>
#include <cstddef>
#include <cstdint>
#include <cstring>

#include "ir/function.h"

namespace dovetail::ir {

class ShortInst {
 public:
  static constexpr uint32_t kMostOperands = 2;

  // An operand past `count` must be no value.
  ShortInst(Op op, Type type, uint8_t flags, uint32_t count, uint32_t imm, Value first, Value second)
      : head_(static_cast<uint32_t>(op) | static_cast<uint32_t>(type) << 8 | uint32_t{flags} << 16 | count << 24 |
              uint64_t{imm} << 32),
        operands_(first.raw() | uint64_t{second.raw()} << 32) {}
  // One like `inst`, with other operands.
  ShortInst(const Inst& inst, Value first, Value second)
      : head_(0), operands_(first.raw() | uint64_t{second.raw()} << 32) {
    std::memcpy(&head_, &inst, sizeof(head_));
  }

  Op op() const { return static_cast<Op>(head_); }
  Type type() const { return static_cast<Type>(head_ >> 8); }
  uint32_t count() const { return static_cast<uint8_t>(head_ >> 24); }
  Value first() const { return Value::from_raw(static_cast<uint32_t>(operands_)); }
  Value second() const { return Value::from_raw(static_cast<uint32_t>(operands_ >> 32)); }

  void make_precise() { head_ |= uint64_t{kPrecise} << 16; }
  void swap_operands() { operands_ = std::rotl(operands_, 32); }

  uint32_t hash() const {
    constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
    return static_cast<uint32_t>((std::rotl(operands_ * kMultiplier, 32) ^ head_) * kMultiplier >> 32);
  }
  bool equals(const Inst& inst) const {
    const auto words = std::bit_cast<std::array<uint64_t, 3>>(inst);
    return words[0] == head_ && words[1] == operands_;
  }
  // Fills in all of an instruction, whose memory may be fresh.
  void store(Inst* inst, uint32_t word) const {
    auto* bytes = reinterpret_cast<std::byte*>(inst);
    const uint64_t rest = uint64_t{word} << 32;
    std::memcpy(bytes, &head_, sizeof(head_));
    std::memcpy(bytes + sizeof(head_), &operands_, sizeof(operands_));
    std::memcpy(bytes + sizeof(*this), &rest, sizeof(rest));
  }
  Inst expand() const {
    Inst inst;
    store(&inst, 0);
    return inst;
  }

 private:
  uint64_t head_;
  uint64_t operands_;
};

static_assert(std::endian::native == std::endian::little && offsetof(Inst, op) == 0 && offsetof(Inst, type) == 1 &&
              offsetof(Inst, flags) == 2 && offsetof(Inst, count) == 3 && offsetof(Inst, imm) == 4 &&
              offsetof(Inst, operands) == 8 && offsetof(Inst, word) == 20);

}  // namespace dovetail::ir
