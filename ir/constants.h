// A shader's constants, interned, so that equal constants are equal values.
#pragma once

#include <cstdint>

#include "ir/base/vec.h"
#include "ir/value.h"

namespace dovetail::ir {

class Constants {
 public:
  explicit Constants(Arena& arena);
  Constants(const Constants& other, Arena& arena);

  // Bits above the type's width are ignored.
  Value intern(Type type, uint64_t bits);
  // Zero-extended.
  uint64_t bits(Value constant) const { return bits_[constant.index()]; }
  // Every constant's `index()` is below this.
  uint32_t size() const { return size32(bits_); }

  // All of its state, for those who save it.
  template <class Self, class Visit>
  static void for_each_table(Self& self, Visit&& visit) {
    visit(self.bits_);
    visit(self.table_);
  }

 private:
  Value& slot_for(Type type, uint64_t bits);
  void grow();

  Vec<uint64_t> bits_;
  Vec<Value> table_;
};

}  // namespace dovetail::ir
