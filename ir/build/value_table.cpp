#include "ir/build/value_table.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace dovetail::ir {

ValueTable::ValueTable(Arena& arena, const Function& function, uint32_t expected_size)
    : function_(function),
      entries_(std::bit_ceil(std::max(expected_size, 32U) * 3 / 2), arena),
      mask_(size32(entries_) - 1),
      room_(mask_ / 3 * 2) {}

bool ValueTable::matches(const Inst& known, const Inst& head, std::span<const Value> operands) const {
  if (known.type != head.type || known.imm != head.imm) return false;
  if (known.op == Op::StoreArray) return head.op == Op::LoadArray && known.operands[0] == operands[0];
  return known.op == head.op && known.flags == head.flags && std::ranges::equal(function_.operands(known), operands);
}

void ValueTable::grow() {
  const Vec<Entry> old = std::exchange(entries_, Vec<Entry>(entries_.size() * 2, entries_.get_allocator()));
  mask_ = size32(entries_) - 1;
  room_ = mask_ / 3;
  for (const Entry& entry : old) {
    if (entry.index == kEmpty) continue;
    uint32_t at = entry.hash & mask_;
    while (entries_[at].index != kEmpty) at = (at + 1) & mask_;
    entries_[at] = entry;
  }
}

}  // namespace dovetail::ir
