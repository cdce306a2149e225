// Structured control flow: opening and closing regions, and the jumps and merges between them.
#include <algorithm>
#include <array>

#include "ir/base/error.h"
#include "ir/build/builder.h"

namespace dovetail::ir {

Value Builder::append_marker(Op op, std::span<const Value> operands, uint32_t imm, uint8_t flags) {
  if (reachable_ == (op == Op::End)) fail(ErrorKind::Internal, word_, "a misplaced '%s'", info(op).name);
  reachable_ = is_opener(op);
  return append(Inst{op, Type::Void, flags, 0, imm}, operands);
}

Value Builder::open(Op op, std::span<const Value> operands, uint8_t hints) {
  const uint32_t depth = size32(regions_) + 1;
  const Value region = append_marker(op, operands, 0, hints);
  regions_.push_back({region.index(), dominance_.current(), 0, depth});
  if (op != Op::Block) dominance_.start_segment(function_.size(), dominance_.current());
  return region;
}

Value Builder::open_block(uint8_t hints) { return open(Op::Block, {}, hints); }

Value Builder::open_if(Value condition) {
  if (condition.type() != Type::Bool) fail(ErrorKind::Invalid, word_, "a branch's condition is not a boolean");
  check_visible(condition);
  return open(Op::If, {&condition, 1}, 0);
}

Value Builder::open_loop(uint8_t hints) {
  const Value loop = open(Op::Loop, {}, hints);
  forget_all_memory();
  return loop;
}

Value Builder::param(Value first) {
  if (!is_scalar(first.type())) fail(ErrorKind::Unsupported, word_, "a loop changes which resource a value names");
  check_visible(first);
  return append(Inst{Op::Param, first.type()}, std::array{first, Value()});
}

Builder::OpenRegion& Builder::open_block_at(Value block) {
  const auto found = std::ranges::lower_bound(regions_, block.index(), {}, &OpenRegion::opener);
  if (found == regions_.end() || found->opener != block.index() || function_[block].op != Op::Block) {
    fail(ErrorKind::Internal, word_, "a jump to a block that is not open");
  }
  return *found;
}

uint32_t Builder::count_exit(OpenRegion& target) {
  const auto depth = static_cast<uint32_t>(&target - regions_.data()) + 1;
  target.dominator = target.exits == 0 ? dominance_.current() : dominance_.common_dominator(target.dominator);
  regions_.back().outermost_target = std::min(regions_.back().outermost_target, depth);
  return target.exits++;
}

void Builder::exit(Value block) { append_marker(Op::Exit, {&block, 1}, count_exit(open_block_at(block))); }

void Builder::repeat(std::span<const Value> next) {
  const uint32_t loop = regions_.back().opener;
  if (function_[loop].op != Op::Loop) fail(ErrorKind::Invalid, word_, "a loop's back edge lies inside a branch");
  // Flow.DeadLoop wants an exit, even one that is never taken.
  if (regions_.back().outermost_target >= regions_.size()) {
    open_if(invert(emit(Op::Opaque, Type::Void, {})));
    ret(function_.result == Type::Void ? Value() : zero(function_.result));
    end();
  }
  for (uint32_t i = 0; i < next.size(); ++i) {
    Inst& carried = function_.code[loop + 1 + i];
    if (carried.op != Op::Param || carried.type != next[i].type()) {
      fail(ErrorKind::Invalid, word_, "a value changes its type from one iteration of a loop to the next");
    }
    check_visible(next[i]);
    carried.operands[1] = next[i];
  }
  append_marker(Op::Repeat, std::array{function_.value(loop)});
}

void Builder::switch_on(Value selector, Value default_block, std::span<const Value> cases) {
  if (!is_integer(selector.type())) fail(ErrorKind::Invalid, word_, "a switch's selector is not an integer");
  check_visible(selector);
  Vec<Value> operands({selector, default_block}, shader_.arena());
  operands.append(cases.begin(), cases.end());
  for (size_t i = 1; i < operands.size(); i += 2) {
    if (OpenRegion& target = open_block_at(operands[i]); target.exits == 0) count_exit(target);
  }
  append_marker(Op::Switch, operands);
}

void Builder::ret(Value result) {
  if (result.type() != function_.result) fail(ErrorKind::Invalid, word_, "a function returns the wrong type");
  check_visible(result);
  if (!regions_.empty()) regions_.back().outermost_target = 0;
  append_marker(Op::Return, {&result, result ? 1U : 0U});
}

void Builder::end() {
  const OpenRegion region = regions_.back();
  regions_.pop_back();
  if (!regions_.empty()) {
    regions_.back().outermost_target = std::min(regions_.back().outermost_target, region.outermost_target);
  }
  const Op op = function_[region.opener].op;
  if (op == Op::Loop) note_closed_loop(region.opener);
  last_block_ = region.opener;
  last_block_exits_ = region.exits;

  const Inst& last = function_.code.back();
  if (region.exits == 1 && last.op == Op::Exit && last.operands[0].index() == region.opener) {
    function_.code.pop_back();
    function_.code[region.opener] = Inst{};
    reachable_ = true;
    return;
  }
  if (op == Op::Block && region.exits == 0 && !reachable_) {
    function_.code[region.opener] = Inst{};
    return;
  }
  function_.code[region.opener].imm = function_.size();
  append_marker(Op::End, {}, region.opener);
  reachable_ = op == Op::If || region.exits > 0;
  if (reachable_) dominance_.start_segment(function_.size(), region.dominator);
}

void Builder::note_closed_loop(uint32_t opener) {
  while (!closed_loops_.empty() && closed_loops_.back().begin > opener) closed_loops_.pop_back();
  closed_loops_.push_back({opener, function_.size()});
}

bool Builder::is_in_closed_loop(uint32_t index) const {
  const auto loop = std::ranges::upper_bound(closed_loops_, index, {}, &Range::end);
  return loop != closed_loops_.end() && loop->begin < index;
}

Value Builder::phi(std::span<const Value> incoming) {
  if (incoming.empty() || incoming.size() != last_block_exits_) {
    fail(ErrorKind::Internal, word_, "a phi needs one value for each exit");
  }
  const Value first = incoming[0];
  if (std::ranges::all_of(incoming, [&](Value value) { return value == first; })) return first;
  if (!std::ranges::all_of(incoming, [&](Value value) { return value.type() == first.type(); })) {
    fail(ErrorKind::Invalid, word_, "values of different types meet where branches merge");
  }
  if (!is_scalar(first.type())) fail(ErrorKind::Unsupported, word_, "a branch chooses between resources");
  return number(Inst{Op::Phi, first.type(), 0, 0, last_block_}, incoming);
}

}  // namespace dovetail::ir
