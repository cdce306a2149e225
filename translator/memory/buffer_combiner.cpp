#include "translator/memory/buffer_combiner.h"

#include <algorithm>

namespace dovetail::translator {
namespace {

bool share_base(const BufferCombiner::Word& a, const BufferCombiner::Word& b) {
  return a.handle == b.handle && a.base == b.base;
}

}  // namespace

void BufferCombiner::remember(const Known& known) {
  if (count_ == kCapacity) std::copy(known_.begin() + 1, known_.begin() + count_--, known_.begin());
  known_[count_++] = known;
}

void BufferCombiner::catch_up(const Builder& b) {
  if (b.storage_written_at() == written_at_) return;
  written_at_ = b.storage_written_at();
  count_ = last_width_ = 0;
}

Value BufferCombiner::load(Builder& b, const Word& word, bool is_volatile) {
  catch_up(b);
  for (uint32_t i = count_; i-- > 0;) {
    const Known& known = known_[i];
    const uint32_t distance = word.offset - known.word.offset;
    if (!share_base(known.word, word) || !b.is_visible(Value::instruction(known.position, ir::Type::Tuple))) continue;
    if (known.value.type() != ir::Type::Tuple) {
      if (distance == 0 && !is_volatile) return known.value;
    } else if (distance < 16 && distance % 4 == 0 && (distance == 0 || b.is_in_current_run(known.position))) {
      // Widening a load from inside a branch would read what the branch guards.
      return b.extract(known.value, distance / 4);
    }
  }
  const Value tuple = b.emit(Op::LoadBuffer, ir::Type::I32, {word.handle, b.plus(word.base, word.offset)}, 0,
                             is_volatile ? ir::kVolatile : 0);
  remember({word, tuple, tuple.index()});
  return b.extract(tuple, 0);
}

void BufferCombiner::outdate(const Word& stored) {
  const auto may_overlap = [&](const Known& known) {
    const uint32_t bytes = known.value.type() == ir::Type::Tuple ? 16 : 4;
    return !share_base(known.word, stored) || stored.offset - known.word.offset + 3 < bytes + 3;
  };
  count_ = static_cast<uint32_t>(std::remove_if(known_.begin(), known_.begin() + count_, may_overlap) - known_.begin());
}

bool BufferCombiner::extends_last_store(const Builder& b, const Word& word) const {
  return last_width_ > 0 && last_width_ < last_values_.size() && share_base(last_store_, word) &&
         word.offset == last_store_.offset + 4 * last_width_ && b.storage_accessed_at() == written_at_ &&
         b.is_in_current_run(written_at_ - 1);
}

void BufferCombiner::store(Builder& b, const Word& word, Value value, bool is_volatile) {
  catch_up(b);
  if (extends_last_store(b, word)) {
    b.erase_store(written_at_ - 1);
  } else {
    last_store_ = word;
    last_values_ = {};
    last_width_ = 0;
  }
  last_values_[last_width_++] = value;
  const auto [x, y, z, w] = last_values_;
  b.emit(Op::StoreBuffer, ir::Type::I32, {word.handle, b.plus(word.base, last_store_.offset), x, y, z, w}, 0,
         is_volatile ? ir::kVolatile : 0);
  written_at_ = b.storage_written_at();
  outdate(word);
  if (!is_volatile) remember({word, value, written_at_ - 1});
}

}  // namespace dovetail::translator
