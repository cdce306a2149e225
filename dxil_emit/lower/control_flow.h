// Regions to basic blocks. An edge to a place that has not been reached yet waits in a list that its region holds, and
// the region's `end` makes the block. simplify_blocks.cpp then removes the blocks that were not needed.
#pragma once

#include "dxil_emit/lower/context.h"

namespace dovetail::dxil {

// Finds a case that a switch has twice. One serves all of a shader's switches, so that the cost stays linear.
class CaseLog {
 public:
  explicit CaseLog(const ir::Shader& shader) : shader_(shader), last_switch_(shader.arena()) {}

  void open_switch();
  void add_case(Value constant, uint32_t word);

 private:
  const ir::Shader& shader_;
  Buffer<uint32_t> last_switch_;  // For each constant, the count of switches when it was last a case.
  uint32_t switches_ = 0;
};

// Of one function.
class ControlFlow {
 public:
  // Opens the first block.
  ControlFlow(FunctionContext& context, CaseLog& cases);

  // A region's marker or a terminator.
  void lower_structure(uint32_t index, const Inst& inst);
  // A `phi` or a `param`.
  Ref lower_phi(uint32_t index, const Inst& inst);
  // For an `xor` of booleans.
  bool folds_into_branches(uint32_t index, const Inst& inst);
  // After a call that does not return.
  void note_no_return();
  // After the last instruction.
  void finish();

 private:
  void open_basic_block(uint32_t first_edge);
  BasicBlock& close_basic_block(Terminator terminator, Ref operand = Ref::None);
  void add_edge(uint32_t& pending, uint32_t slot, Ref label = Ref::None);
  void lower_if(uint32_t index, const Inst& inst);
  void lower_loop(uint32_t index, const Inst& inst);
  void lower_end(const Inst& inst);
  void lower_repeat(const Inst& inst);
  void lower_switch(const Inst& inst);
  void cut_dead_ends();
  void resolve_phis();
  Node take_branch_hint();

  FunctionContext& context_;
  const ir::Function& function_;
  Module& module_;
  Body& body_;
  CaseLog& cases_;
  Buffer<uint32_t> landings_;  // For an open block or `if`, the edges that wait for its end; for a loop, its header.
  Buffer<uint32_t> pending_phis_;
  Buffer<uint8_t> used_as_value_;  // Found only for functions that have a negation.
  uint32_t loop_ = kNoIndex;
  uint8_t pending_hints_ = 0;
  bool has_dead_ends_ = false;
};

}  // namespace dovetail::dxil
