// Copies loops: as they are, dissolved if they never repeat, unrolled, or with a latch (see convergence.cpp).
#include "ir/transform/copier.h"

namespace dovetail::ir {

void Copier::open_loop(uint32_t index) {
  const Inst& inst = source_[index];
  const Inst& last = source_[inst.imm - 1];
  Treatment treatment = plan_.has(index, kLatchedLoop) ? Treatment::Latched : Treatment::Kept;
  if (plan_.has(index, kUnrolledLoop)) treatment = Treatment::Unrolled;
  if (last.op != Op::Repeat) treatment = Treatment::Dissolved;
  const bool stays = treatment == Treatment::Kept || treatment == Treatment::Latched;

  Frame& frame = push_frame(index, treatment, stays ? builder_.open_loop(inst.flags) : Value());
  frame.outer_loop = loop_;
  if (stays) loop_ = size32(frames_) - 1;
  for (; source_[cursor_].op == Op::Param; ++cursor_) {
    if (marks_[cursor_] == 0) continue;
    const Value first = (*this)[source_[cursor_].operands[0]];
    map_[cursor_] = stays && is_carried(frame, cursor_) ? builder_.param(first) : first;
  }
  if (treatment == Treatment::Latched) frame.copy = builder_.open_block();
  if (plan_.has(index, kHoldInHeader)) hold_in_loop(frame.outer_loop);
}

// Whether a param is live and may differ between iterations.
bool Copier::is_carried(const Frame& loop, uint32_t param) const {
  if (marks_[param] == 0) return false;
  const Value first = source_[param].operands[0];
  const Value next = source_[param].operands[1];
  if (next.is_instruction() && next.index() > loop.opener) return next.index() != param;
  return (*this)[next] != (*this)[first];
}

// Leaves in `scratch_` the next or the present value of each carried param.
void Copier::collect_params(const Frame& loop, bool next) {
  scratch_.clear();
  for (uint32_t param = loop.opener + 1; source_[param].op == Op::Param; ++param) {
    if (is_carried(loop, param)) scratch_.push_back(next ? (*this)[source_[param].operands[1]] : map_[param]);
  }
}

void Copier::take_repeat() {
  Frame& loop = frames_.back();
  if (loop.treatment == Treatment::Latched) return add_latch_edge(loop, true);
  collect_params(loop, true);
  if (loop.treatment == Treatment::Kept) return builder_.repeat(scratch_);
  const Value* next = scratch_.data();
  for (cursor_ = loop.opener + 1; source_[cursor_].op == Op::Param; ++cursor_) {
    if (is_carried(loop, cursor_)) map_[cursor_] = *next++;
  }
}

void Copier::add_latch_edge(Frame& loop, bool next) {
  collect_params(loop, next);
  edges_.push_back({loop.last_edge, size32(carried_)});
  loop.last_edge = size32(edges_) - 1;
  carried_.append(scratch_.begin(), scratch_.end());
  builder_.exit(loop.copy);
}

void Copier::hold_in_loop(uint32_t loop) {
  builder_.open_if(builder_.invert(builder_.emit(Op::Opaque, Type::Void, {})));
  add_latch_edge(frames_[loop], false);
  builder_.end();
}

void Copier::close_loop(const Frame& frame) {
  loop_ = frame.outer_loop;
  if (frame.treatment == Treatment::Kept) builder_.end();
  if (frame.treatment != Treatment::Latched) return;
  builder_.end();
  if (frame.last_edge != kNone) {
    collect_params(frame, false);
    Vec<Value> next(scratch_.size(), builder_.shader().arena());
    for (uint32_t position = 0; position < size32(next); ++position) next[position] = merge(frame, position);
    builder_.repeat(next);
  }
  builder_.end();
}

}  // namespace dovetail::ir
