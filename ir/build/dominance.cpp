#include "ir/build/dominance.h"

#include <algorithm>

namespace dovetail::ir {

Dominance::Dominance(Arena& arena, uint32_t expected_size) : segments_(arena), visible_(arena) {
  segments_.reserve(16 + expected_size / 16);
  segments_.push_back({0, 0, true});
}

Dominance::Segment Dominance::common_dominator(Segment other) const {
  while (!segments_[other].on_path) other = segments_[other].parent;
  return other;
}

void Dominance::set_on_path(Segment segment, bool on_path) {
  segments_[segment].on_path = on_path;
  std::fill(visible_.begin() + segments_[segment].start, visible_.begin() + segments_[segment + 1].start, on_path);
}

void Dominance::start_segment(uint32_t position, Segment dominator) {
  const Segment previous = current();
  const Segment fork = common_dominator(dominator);
  visible_.resize(position, 1);
  segments_.push_back({dominator, position, true});
  start_ = position;
  for (Segment left = previous; left != fork; left = segments_[left].parent) set_on_path(left, false);
  for (Segment entered = dominator; entered != fork; entered = segments_[entered].parent) set_on_path(entered, true);
}

}  // namespace dovetail::ir
