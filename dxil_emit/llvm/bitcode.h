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

struct Numbering {
  Buffer<uint32_t> values;  // The bitcode's number for each of the module's values.
  uint32_t type_width;      // The bits of a type's number in an abbreviated record.
};

void write_body_abbreviations(BitWriter& out, const Numbering& numbering);
void write_body(BitWriter& out, const Module& module, const Numbering& numbering, const Body& body);

}  // namespace dovetail::dxil
