// The choices that make up a random pipeline. They are recorded, so that a pipeline can be shrunk by editing them: any
// list gives a valid pipeline, 0 is always the simplest choice, and a list that has run out gives zeros.
#pragma once

#include <optional>
#include <utility>
#include <vector>

#include "tests/support/dice.h"

namespace dovetail::test {

class Choices {
 public:
  // The choices of one statement or expression.
  struct Range {
    size_t first, end;
  };

  explicit Choices(uint64_t seed) : dice_(seed) {}
  explicit Choices(std::vector<uint32_t> script) : script_(std::move(script)) {}

  uint32_t below(size_t limit) {
    const uint32_t scripted = made_.size() < script_.size() ? script_[made_.size()] : 0;
    return made_.emplace_back(dice_ ? dice_->below(limit) : static_cast<uint32_t>(scripted % limit));
  }
  uint32_t between(uint32_t least, uint32_t most) { return least + below(most - least + 1); }
  bool one_in(uint32_t chances) { return below(chances) == chances - 1; }

  template <class Items>
  auto pick(const Items& items) {
    return items[below(std::size(items))];
  }
  template <class T>
  T pick(std::initializer_list<T> items) {
    return items.begin()[below(items.size())];
  }

  void mark_range_from(size_t first) { ranges_.push_back({first, made_.size()}); }
  const std::vector<uint32_t>& made() const { return made_; }
  const std::vector<Range>& ranges() const { return ranges_; }

 private:
  std::optional<Dice> dice_;
  std::vector<uint32_t> script_;
  std::vector<uint32_t> made_;
  std::vector<Range> ranges_;
};

}  // namespace dovetail::test
