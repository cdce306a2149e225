// Moving numbers between SPIR-V's types and the IR's. DXIL has no 8-bit integers, and some devices no 16-bit numbers,
// so such a one is an i32 whose upper bits are zero; and memory and the interface are made of 32-bit words.
#pragma once

#include <array>

#include "translator/scan/spirv.h"
#include "translator/values/types.h"

namespace dovetail::translator {

// For a signed operation's operand, and for any result that may have overflowed.
inline Value as_signed(Builder& b, Value x, const Type& type) {
  const uint32_t spare = 32U - type.bits;
  return type.is_widened() ? b.with(Op::AShr, b.with(Op::Shl, x, spare), spare) : x;
}
inline Value wrapped(Builder& b, Value x, const Type& type) {
  return type.is_widened() ? b.with(Op::And, x, type.mask()) : x;
}

// Between halves and 32-bit floats.
Value from_half(Builder& b, Value half);
Value to_half(Builder& b, Value x, const Type& half);

// For scalars of up to 32 bits: their bits, zero-extended, and back from the low bits of a word.
Value to_word(Builder& b, Value x);
Value from_word(Builder& b, Value word, const Type& type);

// A word whose lowest `count` bits are set. The count is signed, and may lie outside 0 to 32.
Value low_bits(Builder& b, Value count);

// One half of an i64. `shift` is an i64 too.
inline Value word_of_cell(Builder& b, Value cell, Value shift) {
  return b.convert(Op::Trunc, ir::Type::I32, b.binary(Op::LShr, cell, shift));
}
inline Value word_in_cell(Builder& b, Value word, Value shift) {
  return b.binary(Op::Shl, b.convert(Op::ZExt, ir::Type::I64, word), shift);
}

// For 64-bit scalars, low word first. A double never passes through an i64, which is an optional feature of its own.
std::array<Value, 2> split_words(Builder& b, Value x);
Value join_words(Builder& b, ir::Type type, Value low, Value high);

}  // namespace dovetail::translator
