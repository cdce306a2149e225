// Turns the word-by-word accesses of raw buffers into few, wide ones.
//
//   a = word(h, i + 0); b = word(h, i + 4)      %t = load_buffer h, i; a = extract %t, 0; b = extract %t, 1
//   word(h, i + 8) = a; word(h, i + 12) = b     store_buffer h, i + 8, a, b
//
// D3D12 checks each word of a wide access against the end of the buffer, but need not wrap its address. So words may
// share a base only if, whenever one is in bounds, the address of a lower one has not wrapped: pointers.cpp sees to
// that. A stored value is never forwarded to a load, which must give zero if the store was out of bounds.
//
// It remembers the last few loads. A store outdates all of them but those that it provably misses: the same buffer, the
// same base and another offset. Anything else that may write storage, and a loop header, outdates all. A load is as
// wide as its last live extract, so widening one costs nothing. Cost: constant for each word and each instruction.
#pragma once

#include <array>
#include <cstdint>

#include "translator/scan/spirv.h"

namespace dovetail::translator {

class BufferCombiner {
 public:
  // The byte `base + offset` of a buffer.
  struct Word {
    Value handle;
    Value base;
    uint32_t offset;
  };

  Value load(Builder& b, const Word& word, uint8_t flags);
  void store(Builder& b, const Word& word, Value value, uint8_t flags);
  // Keeps what follows from combining with what came before.
  void forget() { count_ = last_width_ = 0; }

 private:
  struct Load {
    Word first;
    Value tuple;
  };
  static constexpr uint32_t kCapacity = 16;

  void catch_up(const Builder& b);
  void outdate(const Word& stored);
  bool extends_last_store(const Builder& b, const Word& word) const;

  std::array<Load, kCapacity> loads_{};
  uint32_t count_ = 0;
  uint32_t written_at_ = 0;
  Word last_store_{};
  std::array<Value, 4> last_values_{};
  uint32_t last_width_ = 0;
};

}  // namespace dovetail::translator
