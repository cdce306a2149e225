// Finds the latest instruction that computes the same thing as a new one.
#pragma once

#include <algorithm>
#include <bit>
#include <cstdint>
#include <span>

#include "ir/arena.h"
#include "ir/function.h"

namespace dovetail::ir {

class ValueTable {
 public:
  static constexpr uint32_t kEmpty = ~0U;

  ValueTable(Arena& arena, const Function& function, uint32_t expected_size);

  // The entry for this computation: the index of an instruction, or kEmpty. The caller checks that a hit still holds,
  // and overwrites it if not. A `store_array` can stand in the entry of the load that would read it back.
  template <size_t kCount>
  uint32_t& find(const Inst& head, std::span<const Value, kCount> operands) {
    if (room_ == 0) grow();
    const uint32_t hash = hash_of(head, operands);
    for (uint32_t at = hash;; ++at) {
      Entry& entry = entries_[at & mask_];
      if (entry.index == kEmpty) {
        entry.hash = hash;
        --room_;
        return entry.index;
      }
      if (entry.hash == hash && matches(function_[entry.index], head, operands)) return entry.index;
    }
  }

 private:
  struct Entry {
    uint32_t hash = kEmpty;  // Never read, but a table of equal bytes is filled faster.
    uint32_t index = kEmpty;
  };

  template <size_t kCount>
  static uint32_t hash_of(const Inst& head, std::span<const Value, kCount> operands) {
    constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
    uint64_t hash = static_cast<uint64_t>(head.op) | static_cast<uint64_t>(head.type) << 8 | uint64_t{head.imm} << 16;
    for (const Value operand : operands) hash = std::rotl(hash * kMultiplier, 32) ^ operand.raw();
    return static_cast<uint32_t>(hash * kMultiplier >> 32);
  }

  bool matches(const Inst& known, const Inst& head, std::span<const Value> operands) const;
  void grow();

  const Function& function_;
  Vec<Entry> entries_;
  uint32_t mask_;
  uint32_t room_;  // How many more entries it takes before it grows.
};

}  // namespace dovetail::ir
