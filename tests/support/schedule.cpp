#include "tests/support/schedule.h"

#include <algorithm>
#include <numeric>

#include "tests/support/fixed_function.h"

namespace dovetail::test {
namespace {

using ir::Op;

bool needs_neighbours(const ir::Function& code, const ir::Inst& inst) {
  return (ir::has_any(inst.op, ir::kConvergent | ir::kDerivative) && inst.op != Op::Call && inst.op != Op::Barrier) ||
         std::ranges::any_of(code.operands(inst), [&](ir::Value value) { return is_uniform_descriptor(code, value); });
}

bool may_wait_for_others(const ir::Inst& inst) {
  return inst.op == Op::Atomic || inst.op == Op::CompareSwap || inst.op == Op::ArrayAtomic ||
         inst.op == Op::ArrayCompareSwap || (inst.flags & (ir::kVolatile | ir::kCoherent)) != 0;
}

// Which instructions of the loop that `opener` opens can reach its back edge without leaving it.
std::vector<bool> find_natural_loop(const ir::Function& code, const ir::Marks* marks, uint32_t opener) {
  const uint32_t end = code[opener].imm;
  std::vector<bool> reaches(code.size() + 1);
  const auto leads_there = [&](uint32_t at) -> bool {
    const ir::Inst& inst = code[at];
    if (marks != nullptr && (*marks)[at] == 0) return reaches[(ir::is_opener(inst.op) ? inst.imm : at) + 1];
    if (inst.op == Op::If) return reaches[at + 1] || reaches[inst.imm + 1];
    if (inst.op == Op::Repeat) return inst.operands[0].index() == opener || reaches[inst.operands[0].index()];
    if (!ir::has_any(inst.op, ir::kTerminator)) return reaches[at + 1];
    return std::ranges::any_of(code.operands(inst), [&](ir::Value target) -> bool {
      return target.type() == ir::Type::Region && reaches[code[target].imm + 1];
    });
  };
  for (bool has_grown = true; std::exchange(has_grown, false);) {
    for (uint32_t at = end; at-- > opener;) {
      if (!reaches[at] && leads_there(at)) reaches[at] = has_grown = true;
    }
  }
  return reaches;
}

// Inner loops first, so that each moves as a whole within the one around it.
void move_exits_after_loops(const ir::Function& code, const ir::Marks* marks, std::vector<Step>& steps) {
  std::vector<uint32_t> order(code.size());
  std::iota(order.begin(), order.end(), 0);
  for (uint32_t opener = code.size(); opener-- > 0;) {
    if (code[opener].op != Op::Loop) continue;
    const std::vector<bool> is_inside = find_natural_loop(code, marks, opener);
    const auto loop = std::span(order).subspan(opener, code[opener].imm - opener);
    const auto outside = std::stable_partition(loop.begin(), loop.end(), [&](uint32_t at) { return is_inside[at]; });
    for (const uint32_t at : std::span(outside, loop.end())) {
      steps[at].waits = steps[at].waits || ir::has_any(code[at].op, ir::kReadsMemory | ir::kWritesMemory);
    }
  }
  for (uint32_t rank = 0; rank < order.size(); ++rank) steps[order[rank]].rank = rank;
}

}  // namespace

bool is_uniform_descriptor(const ir::Function& function, ir::Value operand) {
  return operand.type() == ir::Type::Handle && (function[operand].flags & ir::kNonUniform) == 0 &&
         !function[operand].operands[0].is_constant();
}

std::vector<std::vector<Step>> plan_steps(const Program& program) {
  const ir::Shader& shader = *program.shader;
  const bool is_alone = count_lanes(shader.stage, shader.modes) == 1;
  // Otherwise a lane need not wait for the others to go round a loop.
  const bool in_lockstep = !is_alone && std::ranges::any_of(shader.functions, [](const ir::Function& code) {
    return std::ranges::any_of(
        code.code, [&](const ir::Inst& inst) { return needs_neighbours(code, inst) || may_wait_for_others(inst); });
  });
  std::vector<std::vector<Step>> functions;
  for (const ir::Function& code : shader.functions) {
    const ir::FunctionId id(functions.size());
    std::vector<Step>& steps = functions.emplace_back(code.size());
    for (uint32_t at = 0; at < code.size(); ++at) {
      const ir::Inst& inst = code[at];
      steps[at] = {at,
                   inst.op == Op::Barrier || needs_neighbours(code, inst) || (in_lockstep && inst.op == Op::Repeat)};
    }
    const ir::Marks* marks = program.liveness != nullptr ? &program.liveness->functions[id] : nullptr;
    const bool is_called = marks == nullptr || !marks->empty();
    if (in_lockstep && program.has_dxil_loops && is_called) move_exits_after_loops(code, marks, steps);
  }
  return functions;
}

}  // namespace dovetail::test
