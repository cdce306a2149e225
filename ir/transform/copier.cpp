// The walk, and the copying of blocks and branches.
#include "ir/transform/copier.h"

#include <algorithm>

namespace dovetail::ir {

Copier::Copier(const Function& source, const Marks& marks, Builder& builder, const CopyOptions& options)
    : source_(source),
      marks_(marks),
      builder_(builder),
      options_(options),
      map_(source.size(), builder.shader().arena()),
      operands_(kMaxFixedOperands, builder.shader().arena()),
      scratch_(builder.shader().arena()),
      frames_(builder.shader().arena()),
      edges_(builder.shader().arena()),
      carried_(builder.shader().arena()) {}

template <bool kCopiesArithmetic>
const Inst* Copier::advance() {
  const uint32_t size = source_.size();
  while (cursor_ < size) {
    const uint32_t index = cursor_++;
    if (marks_[index] == 0) continue;
    const Inst& inst = source_[index];
    if (kCopiesArithmetic && (has_any(inst.op, kArithmetic) || inst.op == Op::Extract) &&
        inst.count <= ShortInst::kMostOperands) {
      builder_.set_word(inst.word);
      builder_.set_precise((inst.flags & kPrecise) != 0);
      map_[index] = builder_.emit_unchecked({inst, (*this)[inst.operands[0]], (*this)[inst.operands[1]]});
    } else if (!has_any(inst.op, kStructure | kTerminator)) {
      return present(index);
    } else if (const Inst* shown = follow_structure(index)) {
      return shown;
    }
  }
  return nullptr;
}

const Inst* Copier::next() { return advance<false>(); }

const Inst* Copier::next_besides_arithmetic() { return advance<true>(); }

const Inst* Copier::present(uint32_t index) {
  const Inst& inst = source_[index];
  const std::span<const Value> operands = source_.operands(inst);
  if (inst.op == Op::Call && operands.size() > operands_.size()) operands_.resize(operands.size());
  Value* mapped = operands_.data();
  const Value* map = map_.data();
  for (const Value value : operands) *mapped++ = value.is_instruction() ? map[value.index()] : value;
  index_ = index;
  operand_count_ = size32(operands);
  builder_.set_word(inst.word);
  builder_.set_precise((inst.flags & kPrecise) != 0);
  if (inst.op == Op::Discard) operands_[0] = guard_discard(operands_[0]);
  return &inst;
}

Value Copier::copy_as(const Inst& head) {
  if (head.op == Op::Return) {
    builder_.ret(operand_count_ == 0 ? Value() : operands_[0]);
    return {};
  }
  return map_[index_] = builder_.emit_unchecked(head, operands());
}

// Returns the instruction that the client is to see, if there is one.
const Inst* Copier::follow_structure(uint32_t index) {
  const Inst& inst = source_[index];
  builder_.set_word(inst.word);
  if (plan_.decisions.empty() && is_opener(inst.op)) {
    plan_ = make_plan({builder_.shader(), source_, marks_, index}, options_);
  }
  if (plan_.has(index, kHoldBefore)) hold_in_loop(loop_);
  switch (inst.op) {
    case Op::Block: open_block(index); break;
    case Op::If: return open_if(index);
    case Op::Loop: open_loop(index); break;
    case Op::End: close_region(); break;
    case Op::Exit: take_exit(inst.operands[0], inst.imm); break;
    case Op::Repeat: take_repeat(); break;
    case Op::Switch: take_switch(inst); break;
    case Op::Return: leave_path(); return present(index);
    default: break;  // Phis and params went with their regions.
  }
  return nullptr;
}

Copier::Frame& Copier::push_frame(uint32_t opener, Treatment treatment, Value copy) {
  frames_.push_back({.opener = opener, .treatment = treatment, .copy = copy, .outer = predicates_});
  return frames_.back();
}

void Copier::open_block(uint32_t index) {
  if (is_flattening() || plan_.has(index, kFlatBlock)) return open_flat_block(index);
  push_frame(index, Treatment::Kept, builder_.open_block(source_[index].flags));
}

const Inst* Copier::open_if(uint32_t index) {
  const Inst& inst = source_[index];
  const Value condition = (*this)[inst.operands[0]];
  if (condition.is_constant() && builder_.bits(condition) == 0) {
    cursor_ = inst.imm + 1;
  } else if (plan_.has(index, kFlatKill)) {
    cursor_ = inst.imm + 1;
    const Inst* discard = present(inst.imm - 2);
    operands_[0] = builder_.binary(Op::And, operands_[0], condition);
    return discard;
  } else if (condition.is_constant()) {
    push_frame(index, Treatment::Dissolved);
  } else if (is_flattening()) {
    open_flat_if(index, condition);
  } else {
    push_frame(index, Treatment::Kept, builder_.open_if(condition));
  }
  return nullptr;
}

// The phis' operands are mapped now, since unrolling may map them anew before the block ends.
void Copier::add_edge(Frame& target, uint32_t exit_number) {
  edges_.push_back({target.last_edge, size32(carried_), predicates_.path});
  target.last_edge = size32(edges_) - 1;
  if (target.opener != predicates_.root) ++predicates_.side_exits;
  for (uint32_t phi = source_[target.opener].imm + 1; phi < source_.size() && source_[phi].op == Op::Phi; ++phi) {
    if (marks_[phi] != 0) carried_.push_back((*this)[source_.operands(source_[phi])[exit_number]]);
  }
}

void Copier::take_exit(Value block, uint32_t exit_number) {
  Frame& target = frame_of(block);
  add_edge(target, exit_number);
  if (target.treatment == Treatment::Kept) builder_.exit(target.copy);
  leave_path();
}

void Copier::take_switch(const Inst& inst) {
  const std::span<const Value> operands = source_.operands(inst);
  const Value selector = (*this)[operands[0]];
  if (selector.is_constant() || operands.size() == 2) {
    size_t chosen = 2;
    while (chosen < operands.size() && operands[chosen] != selector) chosen += 2;
    return take_exit(chosen < operands.size() ? operands[chosen + 1] : operands[1], 0);
  }
  if (is_flattening()) {
    take_flat_switch(operands);
    return leave_path();
  }
  scratch_.assign(operands.begin() + 1, operands.end());
  for (size_t position = 0; position < scratch_.size(); position += 2) {
    Frame& target = frame_of(scratch_[position]);
    if (target.last_edge == kNone) add_edge(target, 0);
    scratch_[position] = target.copy;
  }
  builder_.switch_on(selector, scratch_[0], std::span(scratch_).subspan(1));
  leave_path();
}

// Skips what cannot be reached after a jump: the rest of the innermost region.
void Copier::leave_path() { cursor_ = frames_.empty() ? source_.size() : source_[frames_.back().opener].imm; }

void Copier::close_region() {
  const Frame frame = frames_.back();
  frames_.pop_back();
  bool reachable = false;
  if (source_[frame.opener].op == Op::Block) {
    reachable = close_block(frame);
  } else if (source_[frame.opener].op == Op::Loop) {
    close_loop(frame);
  } else if (frame.treatment != Treatment::Dissolved) {
    frame.treatment == Treatment::Flattened ? close_flat_if(frame) : builder_.end();
    reachable = true;
  }
  if (!reachable) leave_path();
}

bool Copier::close_block(const Frame& frame) {
  const bool flat = frame.treatment == Treatment::Flattened;
  flat ? close_flat_block(frame) : builder_.end();
  if (frame.last_edge == kNone) return false;
  for (uint32_t position = 0; cursor_ < source_.size() && source_[cursor_].op == Op::Phi; ++cursor_) {
    if (marks_[cursor_] == 0) continue;
    builder_.set_precise((source_[cursor_].flags & kPrecise) != 0);
    map_[cursor_] = flat ? select_by_edge(frame, position) : merge(frame, position);
    ++position;
  }
  return true;
}

Value Copier::merge(const Frame& frame, uint32_t position) {
  scratch_.clear();
  for (uint32_t edge = frame.last_edge; edge != kNone; edge = edges_[edge].previous) {
    scratch_.push_back(carried_[edges_[edge].first_value + position]);
  }
  if (std::equal(scratch_.begin() + 1, scratch_.end(), scratch_.begin())) return scratch_[0];
  std::reverse(scratch_.begin(), scratch_.end());
  return builder_.phi(scratch_);
}

void copy_function(const Function& source, const Marks& marks, Builder& builder, const CopyOptions& options) {
  Copier copier(source, marks, builder, options);
  while (copier.next_besides_arithmetic() != nullptr) copier.copy();
}

}  // namespace dovetail::ir
