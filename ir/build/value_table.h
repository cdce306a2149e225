// Finds the latest instruction that computes the same thing as a new one.
#pragma once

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
  uint32_t& find(const Inst& head, std::span<const Value> operands);

 private:
  struct Entry {
    uint32_t hash = 0;
    uint32_t index = kEmpty;
  };

  bool matches(const Inst& known, const Inst& head, std::span<const Value> operands) const;
  void grow();

  const Function& function_;
  Vec<Entry> entries_;
  uint32_t used_ = 0;
};

}  // namespace dovetail::ir
