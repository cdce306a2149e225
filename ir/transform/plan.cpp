#include "ir/transform/plan.h"

#include <algorithm>

namespace dovetail::ir {
namespace {

bool is_indexed(Value index) { return index.is_instruction(); }

// Whether unrolling has anything to work on.
struct Survey {
  bool loops = false;
  bool reason_to_unroll = false;
};

Survey survey(const PlanInput& input) {
  Survey found;
  for (uint32_t index = input.start; index < input.function.size(); ++index) {
    if (input.marks[index] == 0) continue;
    const Inst& inst = input.function[index];
    found.loops |= inst.op == Op::Repeat;
    found.reason_to_unroll |=
        (is_own_array_access(input.shader, inst) && is_indexed(inst.operands[0])) || (inst.flags & kUnroll) != 0;
  }
  return found;
}

}  // namespace

Speculation speculation_of(const PlanInput& input, const Inst& inst) {
  // A derivative gains from more lanes, and nothing else that has an effect does.
  if (has_any(inst.op, kStructure | kTerminator) || (input.effects(inst) & ~kDerivative) != 0)
    return Speculation::Never;
  const std::span<const Value> operands = input.function.operands(inst);
  if (operands.empty()) return Speculation::Safe;
  if (inst.op == Op::LoadInput) return is_indexed(operands[0]) ? Speculation::Never : Speculation::Safe;
  if (inst.op == Op::Handle) {
    if (is_indexed(operands[0])) return Speculation::Never;
    const ResourceOrigin origin = input.shader.resources[inst.resource()].origin;
    const bool always_bound = origin == ResourceOrigin::PushConstants || origin == ResourceOrigin::RuntimeData;
    return always_bound ? Speculation::Safe : Speculation::OnRequest;
  }
  if (operands[0].type() != Type::Handle) return Speculation::Safe;
  for (const Value operand : operands) {
    if (operand.type() == Type::Handle && is_indexed(input.function[operand].operands[0])) return Speculation::Never;
  }
  if (inst.op != Op::LoadConstants) return Speculation::OnRequest;
  // Root descriptors and root constants have no bounds check, and a buffer may end before the rows that are not read.
  const bool in_root = input.shader.resources[input.function[operands[0]].resource()].in_root;
  return in_root || is_indexed(operands[1]) ? Speculation::Never : Speculation::Safe;
}

Plan make_plan(const PlanInput& input, const CopyOptions& options) {
  Plan plan{.decisions = input.shader.arena().make_span<uint8_t>(input.function.size())};
  if (options.hold) plan_convergence(input, plan);
  if (const Survey found = options.unroll ? survey(input) : Survey(); found.loops) {
    plan_unrolling(input, found.reason_to_unroll, plan);
  }
  if (options.flatten) plan_flattening(input, options.flatten_limit, plan);
  return plan;
}

bool would_restructure(const PlanInput& input, const CopyOptions& options) {
  return std::ranges::any_of(make_plan(input, options).decisions, [](uint8_t decisions) {
    return (decisions & (kFlatBlock | kFlatKill | kUnrolledLoop | kLatchedLoop)) != 0;
  });
}

}  // namespace dovetail::ir
