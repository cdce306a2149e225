// A module as LLVM 3.7 bitcode.
#pragma once

#include <cstddef>
#include <cstdint>
#include <span>

#include "dxil_emit/llvm/bit_writer.h"
#include "dxil_emit/llvm/module.h"

namespace dovetail::dxil {

// The most that `write_bitcode` can touch.
size_t bitcode_bound(const Module& module);
// Returns the end of what it wrote. The writer does not test for room field by field, so `room` must be as large as the
// bound. It is an internal error if that turns out to be wrong.
uint8_t* write_bitcode(const Module& module, std::span<uint8_t> room);

// The rest is shared by the writer's two files.

// The bitcode's number for each value, in one table that a Ref of either sign can index.
class Numbering {
 public:
  explicit Numbering(const Module& module);

  uint32_t operator[](Ref value) const { return origin()[static_cast<int32_t>(value)]; }
  uint32_t of_module_value(size_t index) const { return table_[first_local_ - 1 - index]; }
  const uint32_t* origin() const { return table_.data() + first_local_; }
  uint32_t first_local() const { return first_local_; }
  // Indices of the module's values, in the order of their numbers.
  std::span<const uint32_t> constants() const { return constants_; }
  // The bits of a type's number in an abbreviated record.
  uint32_t type_width() const { return type_width_; }

 private:
  Buffer<uint32_t> table_;
  Buffer<uint32_t> constants_;
  uint32_t first_local_;
  uint32_t type_width_;
};

void write_body_abbreviations(BitWriter& out, const Numbering& numbering);
void write_body(BitWriter& out, const Module& module, const Numbering& numbering, const Body& body);

}  // namespace dovetail::dxil
