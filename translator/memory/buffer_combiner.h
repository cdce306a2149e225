// Turns the word-by-word accesses of raw buffers into few, wide ones.
//
//   a = word(h, i + 0); b = word(h, i + 4)      %t = load_buffer h, i; a = extract %t, 0; b = extract %t, 1
//   word(h, i + 8) = a; word(h, i + 12) = b     store_buffer h, i + 8, a, b
//   c = word(h, i + 8); d = word(h, i + 0)      c = a; d = a
//
// It remembers the last few accesses. A store outdates all of them but those that it provably misses: the same
// buffer, the same base and another offset. Anything else that may write storage, and a loop header, outdates all.
// A load is as wide as its last live extract, so widening one costs nothing. Cost: constant for each word.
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

  Value load(Builder& b, const Word& word, bool is_volatile);
  void store(Builder& b, const Word& word, Value value, bool is_volatile);
  // Keeps what follows from combining with what came before. It goes on both sides of a volatile access.
  void forget() { count_ = last_width_ = 0; }

 private:
  struct Known {
    Word word;
    Value value;  // What was stored, or the tuple of a load of four words.
    uint32_t position;
  };
  static constexpr uint32_t kCapacity = 16;

  void remember(const Known& known);
  void catch_up(const Builder& b);
  void outdate(const Word& stored);
  bool extends_last_store(const Builder& b, const Word& word) const;

  std::array<Known, kCapacity> known_{};
  uint32_t count_ = 0;
  uint32_t written_at_ = 0;
  Word last_store_{};
  std::array<Value, 4> last_values_{};
  uint32_t last_width_ = 0;
};

}  // namespace dovetail::translator
