#include "dxil_emit/lower/control_flow.h"

#include <utility>

#include "ir/base/error.h"

namespace dovetail::dxil {

void CaseLog::open_switch() {
  if (switches_++ == 0) last_switch_.append(shader_.constants.size(), 0);
}

// Constants are interned, so equal cases have one index.
void CaseLog::add_case(Value constant, uint32_t word) {
  if (std::exchange(last_switch_[constant.index()], switches_) == switches_) {
    ir::fail(ir::ErrorKind::Invalid, word, "a switch has the same case twice");
  }
}

ControlFlow::ControlFlow(FunctionContext& context, CaseLog& cases)
    : context_(context),
      function_(context.function),
      module_(context.module),
      body_(context.body),
      cases_(cases),
      landings_(module_.arena),
      pending_phis_(module_.arena),
      used_as_value_(module_.arena) {
  open_basic_block(kNoIndex);
}

void ControlFlow::finish() {
  resolve_phis();
  if (has_dead_ends_) cut_dead_ends();
  simplify_blocks(module_.arena, body_);
  for (const BasicBlock& block : body_.blocks) {
    if (block.terminator == Terminator::Switch) context_.note_type(block.selector);
  }
}

void ControlFlow::note_no_return() { has_dead_ends_ = body_.blocks.back().never_ends = true; }

// Such a block ends in `unreachable`, as in DXC's output, unless that would leave another block without a way in.
void ControlFlow::cut_dead_ends() {
  for (BasicBlock& block : body_.blocks) {
    if (!block.never_ends) continue;
    if (block.terminator == Terminator::Jump) {
      BasicBlock& target = body_.blocks[body_.edges[block.first_edge].to];
      if (target.in_count == 1 || target.is_header) continue;
      --target.in_count;
      block.edge_count = 0;
    } else if (block.terminator != Terminator::Return) {
      continue;
    }
    block.terminator = Terminator::Unreachable;
  }
}

void ControlFlow::lower_structure(uint32_t index, const Inst& inst) {
  if (ir::is_opener(inst.op)) {
    if (landings_.empty()) landings_.extend(function_.size());
    landings_[index] = kNoIndex;
  }
  switch (inst.op) {
    case Op::Block: pending_hints_ |= inst.flags; return;
    case Op::If: lower_if(index, inst); break;
    case Op::Loop: lower_loop(index, inst); break;
    case Op::End: lower_end(inst); break;
    case Op::Exit:
      close_basic_block(Terminator::Jump);
      add_edge(landings_[inst.operands[0].index()], inst.imm);
      break;
    case Op::Repeat: lower_repeat(inst); break;
    case Op::Switch: lower_switch(inst); break;
    case Op::Return: {
      const Operands result = function_.operands(inst);
      close_basic_block(Terminator::Return, result.empty() || !result[0] ? Ref::None : context_.use(result[0]));
      break;
    }
    default: return;
  }
  pending_hints_ = 0;
}

void ControlFlow::open_basic_block(uint32_t first_edge) {
  BasicBlock block{.begin = body_.tape.size(), .first_phi = body_.phis.size(), .loop = loop_};
  for (uint32_t index = first_edge; index != kNoIndex; index = body_.edges[index].next_in) {
    body_.edges[index].to = body_.blocks.size();
    ++block.in_count;
  }
  body_.blocks.push_back(block);
}

BasicBlock& ControlFlow::close_basic_block(Terminator terminator, Ref operand) {
  BasicBlock& block = body_.blocks.back();
  block.end = body_.tape.size();
  block.first_edge = body_.edges.size();
  block.terminator = terminator;
  block.operand = operand;
  return block;
}

// From the block that was just closed.
void ControlFlow::add_edge(uint32_t& pending, uint32_t slot, Ref label) {
  ++body_.blocks.back().edge_count;
  body_.edges.push_back({body_.blocks.size() - 1, kNoIndex, slot, pending, label});
  pending = body_.edges.size() - 1;
}

void ControlFlow::lower_if(uint32_t index, const Inst& inst) {
  Value condition = inst.operands[0];
  const bool negated = context_.lookup(condition) == Ref::None;
  if (negated) condition = function_[condition].operands[0];
  const Node hint = take_branch_hint();
  close_basic_block(Terminator::Branch, context_.lookup(condition)).branch_hint = hint;
  uint32_t taken = kNoIndex;
  add_edge(negated ? landings_[index] : taken, 0);
  add_edge(negated ? taken : landings_[index], 0);
  open_basic_block(taken);
}

// A loop that never repeats needs no header.
void ControlFlow::lower_loop(uint32_t index, const Inst& inst) {
  const Inst& last = function_[inst.imm - 1];
  if (last.op != Op::Repeat || last.operands[0].index() != index) return;
  uint32_t entry = kNoIndex;
  close_basic_block(Terminator::Jump);
  add_edge(entry, kEntrySlot);
  loop_ = landings_[index] = body_.blocks.size();
  open_basic_block(entry);
  BasicBlock& header = body_.blocks.back();
  header.is_header = true;
  if ((inst.flags & (ir::kUnroll | ir::kDontUnroll)) == 0) return;
  const bool unroll = (inst.flags & ir::kDontUnroll) == 0;
  Node& hint = context_.in_module.loop_hints[unroll ? 1 : 0];
  if (hint == Node::Null) {
    hint = module_.tuple({module_.string(unroll ? "llvm.loop.unroll.full" : "llvm.loop.unroll.disable")});
  }
  header.loop_hint = module_.self_tuple({hint});
  module_.will_attach(Attachment::LoopHint);
}

void ControlFlow::lower_repeat(const Inst& inst) {
  const uint32_t header = landings_[inst.operands[0].index()];
  uint32_t edge = kNoIndex;
  close_basic_block(Terminator::Jump);
  add_edge(edge, kBackEdgeSlot);
  body_.edges[edge].to = header;
  ++body_.blocks[header].in_count;
  loop_ = body_.blocks[header - 1].loop;
}

void ControlFlow::lower_end(const Inst& inst) {
  const uint32_t waiting = landings_[inst.imm];
  if (function_[inst.imm].op != Op::Loop && waiting != kNoIndex) open_basic_block(waiting);
}

void ControlFlow::lower_switch(const Inst& inst) {
  const Operands operands = function_.operands(inst);
  const Node hint = take_branch_hint();
  BasicBlock& block = close_basic_block(Terminator::Switch, context_.lookup(operands[0]));
  block.selector = operands[0].type();
  block.selector_type = module_.types.of(operands[0].type());
  block.branch_hint = hint;
  add_edge(landings_[operands[1].index()], 0);
  cases_.open_switch();
  for (size_t at = 2; at + 1 < operands.size(); at += 2) {
    cases_.add_case(operands[at], inst.word);
    add_edge(landings_[operands[at + 1].index()], 0, context_.lookup(operands[at]));
  }
}

Ref ControlFlow::lower_phi(uint32_t index, const Inst& inst) {
  const Operands operands = function_.operands(inst);
  if (inst.op == Op::Param && !operands[1]) return context_.lookup(operands[0]);
  context_.note_type(inst.type);
  ++body_.blocks.back().phi_count;
  body_.phis.push_back({module_.types.of(inst.type), body_.phi_operands.size()});
  body_.phi_operands.extend(operands.size());
  pending_phis_.push_back(index);
  return body_.new_value();
}

// Last, because a param's next value comes after it.
void ControlFlow::resolve_phis() {
  Ref* resolved = body_.phi_operands.begin();
  for (const uint32_t index : pending_phis_) {
    for (const Value incoming : function_.operands(function_[index])) *resolved++ = context_.lookup(incoming);
  }
}

Node ControlFlow::take_branch_hint() {
  enum : uint32_t { kBranchHint = 1, kFlattenHint = 2 };
  if ((pending_hints_ & (ir::kFlatten | ir::kDontFlatten)) == 0) return Node::Null;
  const uint32_t wanted = (pending_hints_ & ir::kDontFlatten) != 0 ? kBranchHint : kFlattenHint;
  Node& hint = context_.in_module.branch_hints[wanted - 1];
  if (hint == Node::Null) hint = module_.self_tuple({module_.string("dx.controlflow.hints"), module_.number(wanted)});
  module_.will_attach(Attachment::BranchHint);
  return hint;
}

// A negation that only branches read lowers to nothing, and they swap their targets.
bool ControlFlow::folds_into_branches(uint32_t index, const Inst& inst) {
  if (!inst.operands[1].is_constant() || context_.bits(inst.operands[1]) == 0) return false;
  if (used_as_value_.empty()) {
    used_as_value_.append(function_.size(), 0);
    for (uint32_t user = 0; user < function_.size(); ++user) {
      if (context_.marks[user] == 0 || function_[user].op == Op::If) continue;
      for (const Value value : function_.operands(function_[user])) {
        if (value.is_instruction()) used_as_value_[value.index()] = 1;
      }
    }
  }
  return used_as_value_[index] == 0;
}

}  // namespace dovetail::dxil
