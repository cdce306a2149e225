#include "ir/constants.h"

#include <utility>

namespace dovetail::ir {

constexpr size_t kFirstTableSize = 128;

Constants::Constants(Arena& arena) : bits_(arena), table_(kFirstTableSize, arena) {
  bits_.reserve(kFirstTableSize / 2);
}

Constants::Constants(const Constants& other, Arena& arena) : bits_(other.bits_, arena), table_(other.table_, arena) {}

Value& Constants::slot_for(Type type, uint64_t bits) {
  const uint64_t mixed = (bits ^ bits >> 32 ^ static_cast<uint64_t>(type) << 11) * 0x9e3779b97f4a7c15;
  for (auto at = static_cast<size_t>(mixed >> 40);; ++at) {
    Value& slot = table_[at & (table_.size() - 1)];
    if (!slot || (slot.type() == type && bits_[slot.index()] == bits)) return slot;
  }
}

Value Constants::intern(Type type, uint64_t bits) {
  bits &= all_ones(type);
  Value& slot = slot_for(type, bits);
  if (slot) return slot;
  const Value made = Value::constant(size(), type);
  bits_.push_back(bits);
  slot = made;
  if (bits_.size() * 2 > table_.size()) grow();
  return made;
}

void Constants::grow() {
  const Vec<Value> old = std::exchange(table_, Vec<Value>(table_.size() * 4, table_.arena()));
  for (const Value constant : old) {
    if (constant) slot_for(constant.type(), bits(constant)) = constant;
  }
}

}  // namespace dovetail::ir
