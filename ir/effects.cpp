#include "ir/effects.h"

#include <algorithm>

namespace dovetail::ir {
namespace {

// Drivers fetch a descriptor once for a wave unless they are told not to.
bool needs_uniform_index(const Inst& handle, Value index) {
  return index.is_instruction() && (handle.flags & kNonUniform) == 0;
}

Effects effects_of_flags(const Inst& access) {
  if ((access.flags & kVolatile) != 0) return kSeesOthers | kMustRun;
  return (access.flags & kCoherent) != 0 ? kSeesOthers : kPure;
}

Effects array_effects(const Array& array, const Inst& head, Effects effects) {
  if (array.storage == ArrayStorage::Constant) return effects & ~kReadsArray;
  return is_own(array) ? effects : effects | effects_of_flags(head);
}

Effects resource_effects(const Shader& shader, const Function& function, const Inst& head,
                         std::span<const Value> operands, Effects effects) {
  effects &= ~kUniformOperand;
  for (const Value operand : operands.first(std::min<size_t>(operands.size(), 2))) {
    if (operand.type() != Type::Handle) continue;
    const Inst& handle = function[operand];
    if (needs_uniform_index(handle, handle.operands[0])) effects |= kUniformOperand;
    if ((effects & (kReadsStorage | kWritesStorage)) == 0) continue;
    const Resource& resource = shader.resources[handle.resource()];
    if (!resource.storage) return effects & ~kReadsStorage;
    effects |= effects_of_flags(head) | (resource.coherent ? kSeesOthers : kPure);
  }
  return effects;
}

}  // namespace

Effects effects_of(const Shader& shader, const Function& function, const Inst& head, std::span<const Value> operands) {
  const OpInfo& row = info(head.op);
  if (row.immediate == Immediate::Array) return array_effects(shader.arrays[head.array()], head, row.effects);
  if (row.immediate == Immediate::Resource) return needs_uniform_index(head, operands[0]) ? row.effects : kPure;
  if (head.op == Op::Barrier && (shader.constants.bits(operands[0]) & kSyncGroup) == 0) {
    return row.effects & ~kWaitsForGroup;
  }
  if (row.effects == kReadsLane) return has_any(shader.stage, kRegroupsLanes) ? kReadsLane : kPure;
  return (row.effects & kUniformOperand) != 0 ? resource_effects(shader, function, head, operands, row.effects)
                                              : row.effects;
}

}  // namespace dovetail::ir
