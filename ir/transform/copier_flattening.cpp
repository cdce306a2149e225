// Copies a block that flattening.cpp has chosen as straight code. Each jump leaves a predicate, and each phi becomes
// a chain of selects in which the earliest jump wins.
//
// Because the earliest wins, `path` may also hold for invocations that have already jumped to the end of `root`. That
// spares an else-if chain its negations. Only a discard needs the exact predicate.
#include "ir/transform/copier.h"

namespace dovetail::ir {

void Copier::open_flat_block(uint32_t index) {
  push_frame(index, Treatment::Flattened);
  if (!plan_.has(index, kClosedBlock)) return;
  const Value always = builder_.boolean(true);
  const Value outside = plan_.has(index, kHasDiscard) ? guard_discard(always) : always;
  predicates_ = {.path = always, .outside = outside, .root = index};
}

void Copier::open_flat_if(uint32_t index, Value condition) {
  push_frame(index, Treatment::Flattened, condition);
  predicates_.path = builder_.binary(Op::And, predicates_.path, condition);
}

void Copier::close_flat_if(const Frame& frame) {
  predicates_.path = frame.outer.path;
  if (predicates_.side_exits != frame.outer.side_exits || plan_.has(predicates_.root, kHasDiscard)) {
    predicates_.path = builder_.binary(Op::And, predicates_.path, builder_.invert(frame.copy));
  }
}

void Copier::take_flat_switch(std::span<const Value> operands) {
  const auto jump_if = [this](Value block, Value condition) {
    Frame& target = frame_of(block);
    Value taken = builder_.binary(Op::And, predicates_.path, condition);
    if (target.last_edge == kNone) {
      add_edge(target, 0);
    } else {
      taken = builder_.binary(Op::Or, edges_[target.last_edge].predicate, taken);
    }
    edges_[target.last_edge].predicate = taken;
  };
  Value any_case = builder_.boolean(false);
  for (size_t position = 2; position < operands.size(); position += 2) {
    const Value matches = builder_.binary(Op::IEq, (*this)[operands[0]], operands[position]);
    jump_if(operands[position + 1], matches);
    any_case = builder_.binary(Op::Or, any_case, matches);
  }
  jump_if(operands[1], builder_.invert(any_case));
}

void Copier::close_flat_block(const Frame& frame) {
  if (frame.opener == predicates_.root) {
    predicates_ = frame.outer;
    return;
  }
  predicates_.path = builder_.boolean(false);
  for (uint32_t edge = frame.last_edge; edge != kNone; edge = edges_[edge].previous) {
    predicates_.path = builder_.binary(Op::Or, predicates_.path, edges_[edge].predicate);
  }
}

Value Copier::select_by_edge(const Frame& frame, uint32_t position) {
  Value result;
  for (uint32_t edge = frame.last_edge; edge != kNone; edge = edges_[edge].previous) {
    const Value value = carried_[edges_[edge].first_value + position];
    result = result ? builder_.select(edges_[edge].predicate, value, result) : value;
  }
  return result;
}

Value Copier::guard_discard(Value condition) {
  if (!is_flattening()) return condition;
  return builder_.binary(Op::And, builder_.binary(Op::And, predicates_.outside, predicates_.path), condition);
}

}  // namespace dovetail::ir
