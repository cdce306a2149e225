// LLVM's bitstream: fields of any width, records, abbreviations and nested blocks. Nothing here checks for room; the
// caller reserves it once, with kSlack bytes to spare.
#pragma once

#include <array>
#include <bit>
#include <cstdint>
#include <cstring>
#include <initializer_list>
#include <iterator>

#include "ir/base/inlining.h"

namespace dovetail::dxil {

static_assert(std::endian::native == std::endian::little, "words are stored as they lie in memory");

// Fields that have been encoded but not yet written. Joining them first saves stores.
struct Bits {
  static constexpr uint32_t kMaxWidth = 56;

  uint64_t value = 0;
  uint32_t width = 0;

  constexpr Bits operator+(Bits next) const { return {value | next.value << width, width + next.width}; }
};

constexpr Bits vbr(uint32_t value, uint32_t width) {
  const uint32_t more = 1U << (width - 1);
  Bits bits;
  for (; value >= more; value >>= width - 1) bits = bits + Bits{(value & (more - 1)) | more, width};
  return bits + Bits{value, width};
}

// Moves each five bits into six by halving, and marks all chunks but the last.
DOVETAIL_NEVER_INLINE constexpr Bits long_vbr6(uint32_t value) {
  const uint32_t width = (static_cast<uint32_t>(std::bit_width(value | 1)) + 4) / 5 * 6;
  uint64_t bits = (value & 0xfffff) | uint64_t{value >> 20} << 24;
  bits = (bits & 0x3ff0003ff) | (bits & 0xffc000ffc00) << 2;
  bits = (bits & 0x1f01f01f01f) | (bits & 0x3e03e03e03e0) << 1;
  return {bits | (0x820820820 & ((uint64_t{1} << (width - 6)) - 1)), width};
}

// Most numbers take one or two chunks, and are looked up: the bits, and above them their width.
constexpr uint32_t kShortVbr6Limit = 1U << 10;
inline constexpr auto kShortVbr6 = [] {
  std::array<uint16_t, kShortVbr6Limit> table{};
  for (uint32_t value = 0; value < table.size(); ++value) {
    table[value] = static_cast<uint16_t>(vbr(value, 6).value << 4 | vbr(value, 6).width);
  }
  return table;
}();

DOVETAIL_ALWAYS_INLINE constexpr Bits short_vbr6(uint32_t value) {
  return {uint64_t{kShortVbr6[value]} >> 4, kShortVbr6[value] & 15U};
}

DOVETAIL_ALWAYS_INLINE constexpr Bits vbr6(uint32_t value) {
  if (value >= kShortVbr6Limit) [[unlikely]] {
    return long_vbr6(value);
  }
  return short_vbr6(value);
}

// For numbers that vary in length too much for a branch predictor: up to three chunks are spread without a branch.
DOVETAIL_ALWAYS_INLINE constexpr Bits varied_vbr6(uint32_t value) {
  if (value >= 1U << 15) [[unlikely]] {
    return long_vbr6(value);
  }
  const uint32_t second = value >= 1U << 5 ? 1 : 0;
  const uint32_t third = value >= 1U << 10 ? 1 : 0;
  return {value + (value & ~0x1fU) + 2 * (value & ~0x3ffU) + (second << 5) + (third << 11), 6 + 6 * (second + third)};
}

static_assert(long_vbr6(0xfedcba98).value == vbr(0xfedcba98, 6).value);
static_assert(varied_vbr6(0x7654).value == vbr(0x7654, 6).value);

// The operands of an abbreviation's definition.
namespace field {
constexpr Bits literal(uint32_t value) { return Bits{1, 1} + vbr(value, 8); }
constexpr Bits fixed(uint32_t width) { return Bits{1 << 1, 4} + vbr(width, 5); }
constexpr Bits variable(uint32_t width) { return Bits{2 << 1, 4} + vbr(width, 5); }
constexpr Bits kArray{3 << 1, 4};
constexpr Bits kChar6{4 << 1, 4};
}  // namespace field

class BitWriter {
 public:
  static constexpr uint32_t kSlack = 8;
  enum AbbreviationId : uint32_t { kEndBlock, kEnterBlock, kDefine, kUnabbreviated, kFirstAbbreviation };

  struct OpenBlock {
    uint8_t* body;
    uint32_t outer_id_width;
  };

  explicit BitWriter(uint8_t* start) : start_(start), next_(start) {}

  DOVETAIL_ALWAYS_INLINE void put(Bits bits) {
    pending_ |= bits.value << pending_width_;
    pending_width_ += bits.width;
    std::memcpy(next_, &pending_, sizeof(pending_));
    next_ += pending_width_ / 8;
    pending_ >>= pending_width_ & ~7U;
    pending_width_ &= 7;
  }

  DOVETAIL_ALWAYS_INLINE void put_wide(uint64_t value, uint32_t width) {
    const uint64_t more = uint64_t{1} << (width - 1);
    for (; value >> 32 != 0; value >>= width - 1) put({(value & (more - 1)) | more, width});
    put(width == 6 ? vbr6(static_cast<uint32_t>(value)) : vbr(static_cast<uint32_t>(value), width));
  }

  // Each as vbr6, and the short ones two at a time.
  template <class Operands>
  DOVETAIL_ALWAYS_INLINE void put_operands(const Operands& operands) {
    const auto* next = std::data(operands);
    const auto* end = next + std::size(operands);
    for (; end - next >= 2; next += 2) {
      const auto first = static_cast<uint32_t>(next[0]);
      const auto second = static_cast<uint32_t>(next[1]);
      if ((first | second) >= kShortVbr6Limit) break;
      put(short_vbr6(first) + short_vbr6(second));
    }
    for (; next != end; ++next) put(vbr6(static_cast<uint32_t>(*next)));
  }

  // For the hot loops: calls `write` with a copy that can stay in registers, because its byte stores cannot alias it.
  // That holds only while every call on the copy is inlined.
  template <class Write>
  DOVETAIL_ALWAYS_INLINE void in_registers(Write write) {
    BitWriter copy = *this;
    write(copy);
    *this = copy;
  }

  Bits id(uint32_t abbreviation) const { return {abbreviation, id_width_}; }

  // For a code below 32. To be followed by `count` operands, each as vbr6.
  DOVETAIL_ALWAYS_INLINE void begin_record(uint32_t code, uint32_t count) {
    put(id(kUnabbreviated) + Bits{code, 6} + vbr6(count));
  }

  DOVETAIL_NEVER_INLINE void record(uint32_t code, std::initializer_list<uint32_t> operands) {
    begin_record(code, static_cast<uint32_t>(operands.size()));
    put_operands(operands);
  }

  template <class... Fields>
  DOVETAIL_ALWAYS_INLINE void define_abbreviation(Fields... fields) {
    static_assert(sizeof...(fields) <= 5, "the definition must fit in one Bits");
    put(id(kDefine));
    put((vbr(sizeof...(fields), 5) + ... + fields));
  }

  // For a block below 128 and a width below 8.
  OpenBlock enter(uint32_t block, uint32_t id_width) {
    put_aligned(id(kEnterBlock) + Bits{block, 8} + Bits{id_width, 4});
    next_ += sizeof(uint32_t);  // For its length.
    const OpenBlock open{next_, id_width_};
    id_width_ = id_width;
    return open;
  }

  void leave(OpenBlock open) {
    put_aligned(id(kEndBlock));
    const auto words = static_cast<uint32_t>((next_ - open.body) / 4);
    std::memcpy(open.body - sizeof(words), &words, sizeof(words));
    id_width_ = open.outer_id_width;
  }

  uint32_t position() const { return static_cast<uint32_t>(next_ - start_) * 8 + pending_width_; }
  uint8_t* end() const { return next_; }

 private:
  // For up to 24 bits. Zeros follow, to the end of a word.
  void put_aligned(Bits bits) { put(bits + Bits{0, (0 - position() - bits.width) & 31}); }

  uint8_t* start_;
  uint8_t* next_;
  uint64_t pending_ = 0;
  uint32_t pending_width_ = 0;
  uint32_t id_width_ = 2;
};

}  // namespace dovetail::dxil
