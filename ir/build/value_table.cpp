#include "ir/build/value_table.h"

#include <algorithm>
#include <bit>
#include <utility>

namespace dovetail::ir {
namespace {

uint32_t hash_of(const Inst& head, std::span<const Value> operands) {
  constexpr uint64_t kMultiplier = 0x9e3779b97f4a7c15;
  uint64_t hash = (static_cast<uint64_t>(head.op) | static_cast<uint64_t>(head.type) << 8 | uint64_t{head.imm} << 16);
  for (const Value operand : operands) hash = std::rotl(hash * kMultiplier, 32) ^ operand.raw();
  return static_cast<uint32_t>(hash * kMultiplier >> 32);
}

}  // namespace

ValueTable::ValueTable(Arena& arena, const Function& function, uint32_t expected_size)
    : function_(function), entries_(std::bit_ceil(std::max(expected_size, 32U) * 3 / 2), arena) {}

bool ValueTable::matches(const Inst& known, const Inst& head, std::span<const Value> operands) const {
  if (known.type != head.type || known.imm != head.imm) return false;
  if (known.op == Op::StoreArray) return head.op == Op::LoadArray && known.operands[0] == operands[0];
  return known.op == head.op && known.flags == head.flags && std::ranges::equal(function_.operands(known), operands);
}

uint32_t& ValueTable::find(const Inst& head, std::span<const Value> operands) {
  if (size_t{used_} * 3 > entries_.size() * 2) grow();
  const uint32_t hash = hash_of(head, operands);
  const uint32_t mask = size32(entries_) - 1;
  for (uint32_t at = hash & mask;; at = (at + 1) & mask) {
    Entry& entry = entries_[at];
    if (entry.index == kEmpty) {
      entry.hash = hash;
      ++used_;
      return entry.index;
    }
    if (entry.hash == hash && matches(function_[entry.index], head, operands)) return entry.index;
  }
}

void ValueTable::grow() {
  const Vec<Entry> old = std::exchange(entries_, Vec<Entry>(entries_.size() * 2, entries_.get_allocator()));
  const uint32_t mask = size32(entries_) - 1;
  for (const Entry& entry : old) {
    if (entry.index == kEmpty) continue;
    uint32_t at = entry.hash & mask;
    while (entries_[at].index != kEmpty) at = (at + 1) & mask;
    entries_[at] = entry;
  }
}

}  // namespace dovetail::ir
