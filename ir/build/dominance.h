// Tracks, while a function is built, which instructions dominate the point of insertion.
//
// Code comes in segments: straight runs between region markers. The segments that dominate the current one form a
// path in the dominator tree, and their instructions are flagged, so the test for a value is one load.
#pragma once

#include <cstdint>

#include "ir/base/vec.h"

namespace dovetail::ir {

class Dominance {
 public:
  using Segment = uint32_t;

  Dominance(Arena& arena, uint32_t expected_size);

  bool dominates(uint32_t instruction) const { return instruction >= start_ || visible_[instruction] != 0; }
  Segment current() const { return size32(segments_) - 1; }
  uint32_t current_start() const { return start_; }

  // The nearest segment that dominates both `other` and the current one.
  Segment common_dominator(Segment other) const;
  // Starts a segment at instruction `position`, with `dominator` as its immediate dominator.
  void start_segment(uint32_t position, Segment dominator);

 private:
  struct Node {
    Segment parent;
    uint32_t start;
    bool on_path;
  };

  void set_on_path(Segment segment, bool on_path);

  Vec<Node> segments_;
  Vec<uint8_t> visible_;  // For each instruction before the current segment.
  uint32_t start_ = 0;
};

}  // namespace dovetail::ir
