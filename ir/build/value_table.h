// Finds the latest instruction that computes the same thing as a new one.
#pragma once

#include <cstdint>
#include <span>

#include "ir/base/inlining.h"
#include "ir/base/vec.h"
#include "ir/build/short_inst.h"
#include "ir/function.h"

namespace dovetail::ir {

class ValueTable {
 public:
  static constexpr uint32_t kEmpty = ~0U;

  ValueTable(Arena& arena, const Function& function, uint32_t expected_size);

  // The entry for this computation: the index of an instruction, or kEmpty. The caller checks that a hit still holds,
  // and overwrites it if not. A `store_array` can stand in the entry of the load that would read it back.
  // An op must always be looked up in the same one of the two forms.
  uint32_t& find(const Inst& head, std::span<const Value> operands);
  DOVETAIL_ALWAYS_INLINE uint32_t& find(ShortInst wanted) {
    return probe(wanted.hash(), [wanted](const Inst& known) { return wanted.equals(known); });
  }

  // Enters it if the first place to look is free. If not, it may or may not be there.
  DOVETAIL_ALWAYS_INLINE bool add_if_first(ShortInst wanted, uint32_t index) {
    Entry& entry = entries_[wanted.hash() & mask_];
    if (entry.index != kEmpty || room_ == 0) return false;
    entry = {wanted.hash(), index};
    --room_;
    return true;
  }

 private:
  // An empty one has all its bits set.
  struct Entry {
    uint32_t hash;
    uint32_t index;
  };

  template <class Matches>
  DOVETAIL_ALWAYS_INLINE uint32_t& probe(uint32_t hash, Matches matches) {
    if (room_ == 0) [[unlikely]] {
      grow();
    }
    for (uint32_t at = hash;; ++at) {
      Entry& entry = entries_[at & mask_];
      if (entry.index == kEmpty) {
        entry.hash = hash;
        --room_;
        return entry.index;
      }
      if (entry.hash == hash && matches(function_[entry.index])) return entry.index;
    }
  }

  void clear(uint32_t size);
  void grow();

  const Function& function_;
  Vec<Entry> entries_;
  uint32_t mask_ = 0;
  uint32_t room_ = 0;  // How many more entries it takes before it grows.
};

}  // namespace dovetail::ir
