#include "translator/memory/buffer_combiner.h"

#include <algorithm>

#include "ir/effects.h"

namespace dovetail::translator {
namespace {

constexpr uint32_t kWidestAccess = 16;

bool share_base(const BufferCombiner::Word& a, const BufferCombiner::Word& b) {
  return a.handle == b.handle && a.base == b.base;
}

// Whether an instruction can be put off until here.
bool can_sink(const Builder& b, uint32_t index) {
  if (!b.is_in_current_run(index)) return false;
  const ir::Function& function = b.function();
  const ir::Effects moved = ir::effects_of(b.shader(), function, function[index]);
  return std::ranges::none_of(std::span(function.code).subspan(index + 1), [&](const ir::Inst& passed) {
    return ir::must_keep_order(moved, ir::effects_of(b.shader(), function, passed));
  });
}

}  // namespace

void BufferCombiner::catch_up(const Builder& b) {
  if (std::exchange(written_at_, b.storage_written_at()) != b.storage_written_at()) forget();
}

Value BufferCombiner::load(Builder& b, const Word& word, uint8_t flags) {
  catch_up(b);
  for (uint32_t i = count_; i-- > 0;) {
    const auto& [first, tuple] = loads_[i];
    if (!share_base(first, word) || word.offset < first.offset || !b.is_visible(tuple)) continue;
    // Widening a load from inside a branch would read what the branch guards.
    const uint32_t distance = word.offset - first.offset;
    if (distance < kWidestAccess && distance % 4 == 0 && (distance == 0 || b.is_in_current_run(tuple.index()))) {
      return b.extract(tuple, distance / 4);
    }
  }
  const Value tuple = b.emit(Op::LoadBuffer, ir::Type::I32, {word.handle, b.plus(word.base, word.offset)}, {}, flags);
  if (count_ == kCapacity) std::copy(loads_.begin() + 1, loads_.begin() + count_--, loads_.begin());
  loads_[count_++] = {word, tuple};
  return b.extract(tuple, 0);
}

void BufferCombiner::outdate(const Word& stored) {
  const auto may_overlap = [&](const Load& load) {
    return !share_base(load.first, stored) || stored.offset - load.first.offset + 3 < kWidestAccess + 3;
  };
  count_ = static_cast<uint32_t>(std::remove_if(loads_.begin(), loads_.begin() + count_, may_overlap) - loads_.begin());
}

bool BufferCombiner::extends_last_store(const Builder& b, const Word& word) const {
  return last_width_ > 0 && last_width_ < last_values_.size() && share_base(last_store_, word) &&
         word.offset == uint64_t{last_store_.offset} + uint64_t{4} * last_width_ && can_sink(b, written_at_ - 1);
}

void BufferCombiner::store(Builder& b, const Word& word, Value value, uint8_t flags) {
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
  b.emit(Op::StoreBuffer, ir::Type::I32, {word.handle, b.plus(word.base, last_store_.offset), x, y, z, w}, {}, flags);
  written_at_ = b.storage_written_at();
  outdate(word);
}

}  // namespace dovetail::translator
