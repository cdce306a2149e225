// Keeps inside the loops that the source put them in the instructions that must run in their own iteration: wave
// operations, uses of a descriptor whose index is uniform only there, and writes that the loop's other lanes may be
// waiting for, such as the release of a lock. An inner loop is held too, as dxil-spirv loses the values that enter
// one on a path that leaves the outer.
//
//   loop                                 loop
//     if %mine                             %latch = block
//       %sum = wave_reduce %x                if %mine
//       exit %done                  ->         %sum = wave_reduce %x
//     end                                      if not opaque: exit %latch
//     repeat                                   exit %done
//
// DXIL has only a control-flow graph, in which code that cannot reach the back edge is not part of the loop. A driver
// may run it once, for the lanes of all iterations together. A branch that is never taken, but that the driver cannot
// see through, puts it back inside.
#include <algorithm>

#include "ir/transform/plan.h"

namespace dovetail::ir {
namespace {

bool repeats(const Function& function, uint32_t opener) {
  return function[opener].op == Op::Loop && function[function[opener].imm - 1].op == Op::Repeat;
}

bool has_loop_that_may_wait(const PlanInput& input) {
  uint32_t loop_end = 0;
  for (uint32_t index = input.start; index < input.function.size(); ++index) {
    if (input.marks[index] == 0) continue;
    const Inst& inst = input.function[index];
    if (inst.op == Op::Loop) loop_end = std::max(loop_end, inst.imm);
    if (index < loop_end && (input.effects(inst) & (kSeesOthers | kWaitsForGroup)) == kSeesOthers) return true;
  }
  return false;
}

// Walks backward, knowing whether the present point can reach the back edge of the innermost loop.
class ConvergencePlanner {
 public:
  ConvergencePlanner(const PlanInput& input, Plan& plan)
      : input_(input),
        function_(input.function),
        may_wait_(has_loop_that_may_wait(input)),
        plan_(plan),
        loops_(input.shader.arena()),
        repeats_after_(input.function.size(), input.shader.arena()) {}

  void run() {
    uint32_t next_marker = 0;
    for (uint32_t index = function_.size(); index-- > input_.start;) {
      if (input_.marks[index] == 0) continue;
      const Inst& inst = function_[index];
      if (!repeats_ && !loops_.empty() && must_stay(inst)) {
        hold(next_marker, kHoldBefore);
      } else if (has_any(inst.op, kStructure | kTerminator)) {
        follow_structure(index, inst);
        next_marker = index;
      }
    }
  }

 private:
  struct Loop {
    uint32_t opener;
    bool outer_repeats = false;  // An exit leads on to the back edge of the loop around it.
  };

  // A derivative need not: where it is defined, its whole quad takes the same path in the same iteration.
  bool must_stay(const Inst& inst) const {
    const Effects effects = input_.effects(inst);
    if ((effects & kWaitsForGroup) != 0) return false;
    if ((effects & (kConvergent | kUniformOperand)) != 0) return true;
    return may_wait_ && (effects & kWritesMemory) != 0 && !is_own_array_access(input_.shader, inst);
  }

  void hold(uint32_t place, Decision decision) {
    if (loops_.empty() || std::exchange(repeats_, true)) return;
    plan_.decisions[place] |= decision;
    plan_.decisions[loops_.back().opener] |= kLatchedLoop;
  }

  void follow_structure(uint32_t index, const Inst& inst) {
    switch (inst.op) {
      case Op::End:
        repeats_after_[inst.imm] = repeats_ ? 1 : 0;
        if (repeats(function_, inst.imm)) loops_.push_back({inst.imm});
        break;
      case Op::If: repeats_ = repeats_ || repeats_after_[index] != 0; break;
      case Op::Loop:
        if (!repeats(function_, index)) break;
        repeats_ = loops_.back().outer_repeats;
        loops_.pop_back();
        hold(index, kHoldInHeader);
        break;
      case Op::Repeat: repeats_ = true; break;
      case Op::Return:
      case Op::Exit:
      case Op::Switch:
        repeats_ = false;
        for (const Value operand : function_.operands(inst)) {
          if (operand.type() == Type::Region) follow_jump(operand.index());
        }
        break;
      default: break;
    }
  }

  void follow_jump(uint32_t block) {
    if (loops_.empty() || repeats_after_[block] == 0) return;
    if (block > loops_.back().opener) {
      repeats_ = true;
    } else if (loops_.size() > 1 && block > loops_[loops_.size() - 2].opener) {
      loops_.back().outer_repeats = true;
    }
  }

  const PlanInput& input_;
  const Function& function_;
  bool may_wait_;
  Plan& plan_;
  Vec<Loop> loops_;
  Vec<uint8_t> repeats_after_;  // For each opener, `repeats_` just after its end.
  bool repeats_ = false;
};

}  // namespace

void plan_convergence(const PlanInput& input, Plan& plan) { ConvergencePlanner(input, plan).run(); }

}  // namespace dovetail::ir
