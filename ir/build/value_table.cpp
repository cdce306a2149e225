#include "ir/build/value_table.h"

#include <algorithm>
#include <bit>
#include <cstring>
#include <utility>

namespace dovetail::ir {

ValueTable::ValueTable(Arena& arena, const Function& function, uint32_t expected_size)
    : function_(function), entries_(arena) {
  clear(std::bit_ceil(std::max(expected_size, 32U) * 3 / 2));
  room_ = mask_ / 3 * 2;
}

void ValueTable::clear(uint32_t size) {
  std::memset(entries_.extend(size), UINT8_MAX, size * sizeof(Entry));
  mask_ = size - 1;
}

uint32_t& ValueTable::find(const Inst& head, std::span<const Value> operands) {
  constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  uint64_t hash = static_cast<uint64_t>(head.op) | static_cast<uint64_t>(head.type) << 8 | uint64_t{head.imm} << 16;
  for (const Value operand : operands) hash = std::rotl(hash, 23) + operand.raw() * kMultiplier;
  return probe(static_cast<uint32_t>((hash ^ hash >> 32) * kMultiplier >> 32), [&](const Inst& known) {
    if (known.type != head.type || known.imm != head.imm) return false;
    if (known.op == Op::StoreArray) return head.op == Op::LoadArray && known.operands[0] == operands[0];
    return known.op == head.op && known.flags == head.flags && std::ranges::equal(function_.operands(known), operands);
  });
}

void ValueTable::grow() {
  const Vec<Entry> old = std::exchange(entries_, Vec<Entry>(entries_.arena()));
  clear(size32(old) * 2);
  room_ = mask_ / 3;
  for (const Entry& entry : old) {
    if (entry.index == kEmpty) continue;
    uint32_t at = entry.hash & mask_;
    while (entries_[at].index != kEmpty) at = (at + 1) & mask_;
    entries_[at] = entry;
  }
}

}  // namespace dovetail::ir
