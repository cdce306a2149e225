// Moves what is the same in every iteration ahead of the outermost loop that it does not depend on.
//
//   loop                            %k = fmul %a, %b
//     %k = fmul %a, %b       ->     loop
//     %s = fadd %p, %k                %s = fadd %p, %k
//
// The instruction may not have run at all, so it must be safe to speculate. An operand from before a loop that is
// visible inside it dominates the loop, so it is visible at the new place too.
#include <algorithm>

#include "ir/transform/plan.h"

namespace dovetail::ir {
namespace {

struct OpenLoop {
  uint32_t opener;
  uint32_t last_hoisted;
};

}  // namespace

void plan_hoisting(const PlanInput& input, Plan& plan) {
  const Function& function = input.function;
  Arena& arena = input.shader.arena();
  plan.hoisted = arena.make_span<uint32_t>(function.size());
  Vec<uint32_t> moved_before(function.size(), arena);  // The loop that a hoisted instruction now precedes.
  Vec<OpenLoop> loops(arena);

  for (uint32_t index = input.start; index < function.size(); ++index) {
    if (input.marks[index] == 0) continue;
    const Inst& inst = function[index];
    if (inst.op == Op::Loop && function[inst.imm - 1].op == Op::Repeat) loops.push_back({index, index});
    if (inst.op == Op::Repeat) loops.pop_back();
    if (loops.empty()) continue;

    uint32_t ready = 0;  // The first position at which all operands exist.
    for (const Value operand : function.operands(inst)) {
      if (!operand.is_instruction()) continue;
      const uint32_t source = operand.index();
      ready = std::max(ready, plan.has(source, kHoisted) ? moved_before[source] : source + 1);
    }
    if (ready > loops.back().opener || has_any(inst.op, kDerivative)) continue;
    if (speculation_of(input, inst) != Speculation::Safe) continue;
    OpenLoop& loop = *std::partition_point(loops.begin(), loops.end(),
                                           [ready](const OpenLoop& open) { return open.opener < ready; });
    plan.decisions[index] |= kHoisted;
    plan.hoisted[std::exchange(loop.last_hoisted, index)] = index;
    moved_before[index] = loop.opener;
  }
}

}  // namespace dovetail::ir
