// Control flow, and the instructions that involve several invocations.
#include "tests/random/reference/subgroup.h"

#include <spirv/unified1/GLSL.std.450.h>

#include <algorithm>
#include <numeric>

namespace dovetail::test::reference {
namespace {

constexpr uint32_t kBlocksInTurn = 200;

bool needs_neighbours(spv::Op op) {
  return (op >= OpDPdx && op <= OpFwidthCoarse) || (op >= OpGroupNonUniformElect && op <= OpGroupNonUniformQuadSwap);
}

}  // namespace

Subgroup::Subgroup(Workgroup& group, uint32_t size)
    : group_(group),
      module_(group.module),
      lanes_(size, {module_.registers, std::vector<std::byte>(module_.own_bytes)}) {
  Lanes all(size);
  std::iota(all.begin(), all.end(), 0);
  for (const Variable& variable : module_.variables) {
    if (variable.initializer == 0) continue;
    for (const uint32_t lane : all)
      store(lane, *value(lane, variable.id), module_.type(variable.type), value(lane, variable.initializer));
  }
  call(module_.entry, all, {}, 0);
}

void Subgroup::copy(uint32_t lane, Id to, Id from) {
  std::copy_n(value(lane, from), module_.type_of(from).scalars.size(), value(lane, to));
}

void Subgroup::call(Id function, const Lanes& lanes, std::span<const uint32_t> arguments, Id result) {
  uint32_t at = module_.position_of(function) + 1;
  for (const Id argument : arguments) {
    for (const uint32_t lane : lanes) copy(lane, module_.code[at].result, argument);
    ++at;
  }
  Call entered{.result = result};
  entered.next.fill(kGone);
  for (const uint32_t lane : lanes) entered.next[lane] = at;
  calls_.push_back(std::move(entered));
}

void Subgroup::enter_next_block() {
  Call& call = calls_.back();
  const uint32_t label = std::ranges::min(call.next);
  if (label == kGone) return calls_.pop_back();
  call.block = module_.code[label].result;
  for (call.at = label + 1; module_.code[call.at].op == OpPhi;) ++call.at;
  const std::span phis = std::span(module_.code).subspan(label + 1, call.at - label - 1);
  std::vector<uint64_t> merged(phis.size());
  for (uint32_t lane = 0; lane < lanes_.size(); ++lane) {
    if (call.next[lane] != label) continue;
    call.active.push_back(lane);
    for (size_t i = 0; i < phis.size(); ++i)
      merged[i] = *value(lane, *(std::ranges::find(phis[i].operands, call.came_from[lane]) - 1));
    for (size_t i = 0; i < phis.size(); ++i) *value(lane, phis[i].result) = merged[i];
  }
}

void Subgroup::run() {
  state_ = State::Running;
  for (uint32_t blocks = 0; !calls_.empty();) {
    Call& call = calls_.back();
    if (call.active.empty()) {
      if (++blocks > kBlocksInTurn) return;
      enter_next_block();
      continue;
    }
    const Instruction& inst = module_.code[call.at++];
    if (inst.op == OpControlBarrier) {
      state_ = State::AtBarrier;
      return;
    }
    if (follow_control_flow(inst)) continue;
    for (const uint32_t lane : call.active) {
      if (needs_neighbours(inst.op)) {
        *value(lane, inst.result) = ask_neighbours(lane, inst);
      } else if (inst.op == OpImageSampleImplicitLod || inst.op == OpImageSampleExplicitLod) {
        sample(lane, inst);
      } else {
        execute(lane, inst);
      }
    }
  }
  state_ = State::Done;
}

bool Subgroup::follow_control_flow(const Instruction& inst) {
  const std::span<const uint32_t> in = inst.operands;
  Call& current = calls_.back();
  const auto end_block = [&](auto&& choose_target) {
    for (const uint32_t lane : current.active) {
      const Id target = choose_target(lane);
      current.next[lane] = target == 0 ? kGone : module_.position_of(target);
      current.came_from[lane] = current.block;
    }
    current.active.clear();
    return true;
  };
  switch (inst.op) {
    case OpFunctionCall: call(in[0], current.active, in.subspan(1), inst.result); return true;
    case OpBranch: return end_block([&](uint32_t) { return in[0]; });
    case OpBranchConditional: return end_block([&](uint32_t lane) { return in[*value(lane, in[0]) != 0 ? 1 : 2]; });
    case OpSwitch:
      return end_block([&](uint32_t lane) {
        for (size_t i = 2; i < in.size(); i += 2) {
          if (in[i] == *value(lane, in[0])) return in[i + 1];
        }
        return in[1];
      });
    case OpKill:
      for (const uint32_t lane : current.active) {
        lanes_[lane].is_helper = true;
        for (Call& caller : std::span(calls_).first(calls_.size() - 1)) {
          caller.next[lane] = kGone;
          std::erase(caller.active, lane);
        }
      }
      return end_block([](uint32_t) { return Id{0}; });
    case OpEmitMeshTasksEXT:
    case OpReturn:
    case OpReturnValue:
      return end_block([&](uint32_t lane) {
        if (inst.op == OpReturnValue) copy(lane, current.result, in[0]);
        if (inst.op == OpEmitMeshTasksEXT) execute(lane, inst);
        return Id{0};
      });
    default: return false;
  }
}

// Where a neighbour is not active, the result is undefined and nothing may use it.
uint64_t Subgroup::difference(Id operand, uint32_t component, uint32_t lane, uint32_t step) {
  return compute(OpFSub, {32, 32, value(lane | step, operand)[component], value(lane & ~step, operand)[component], 0});
}

// Helpers take no part in subgroup operations, other than those on quads.
uint64_t Subgroup::ask_neighbours(uint32_t lane, const Instruction& inst) {
  const std::span<const uint32_t> in = inst.operands;
  Lanes members = calls_.back().active;
  std::erase_if(members, [&](uint32_t other) { return other != lane && lanes_[other].is_helper; });
  const auto operand = [&](uint32_t member) { return *value(member, in.back()); };
  uint64_t result = 0;
  switch (inst.op) {
    case OpDPdxFine: return difference(in[0], 0, lane, 1);
    case OpDPdyFine: return difference(in[0], 0, lane, 2);
    case OpDPdxCoarse: return difference(in[0], 0, 0, 1);
    case OpDPdyCoarse: return difference(in[0], 0, 0, 2);
    case OpGroupNonUniformElect: return members[0] == lane;
    case OpGroupNonUniformAny: return std::ranges::any_of(members, operand);
    case OpGroupNonUniformAll: return std::ranges::all_of(members, operand);
    case OpGroupNonUniformAllEqual:
      return std::ranges::all_of(members, [&](uint32_t member) { return operand(member) == operand(lane); });
    case OpGroupNonUniformBroadcastFirst: return operand(members[0]);
    case OpGroupNonUniformQuadSwap: return *value(lane ^ static_cast<uint32_t>(operand(lane) + 1), in[1]);
    case OpGroupNonUniformBallot:
      for (const uint32_t member : members) result |= operand(member) << member;
      return result;
    default: break;
  }
  // Sums, maxima and parities, whose identity is zero.
  const uint32_t bits = module_.type(inst.type).bits;
  const spv::GroupOperation extent{in[1]};
  for (const uint32_t member : members) {
    if (extent == spv::GroupOperation::ExclusiveScan && member >= lane) break;
    if (extent == spv::GroupOperation::InclusiveScan && member > lane) break;
    const Scalars pair{bits, bits, result, operand(member), 0};
    result = inst.op == OpGroupNonUniformUMax         ? compute_glsl(GLSLstd450UMax, pair)
             : inst.op == OpGroupNonUniformIAdd       ? compute(OpIAdd, pair)
             : inst.op == OpGroupNonUniformBitwiseXor ? compute(OpBitwiseXor, pair)
                                                      : compute(inst.op, pair);
  }
  return result;
}

void Subgroup::sample(uint32_t lane, const Instruction& inst) {
  const std::span<const uint32_t> in = inst.operands;
  const auto coordinates = [&](uint32_t of_lane) {
    return std::array{value(of_lane, in[1])[0], value(of_lane, in[1])[1]};
  };
  const double level = inst.op == OpImageSampleExplicitLod
                           ? float_of(*value(lane, in[3]))
                           : implicit_level(coordinates(0), coordinates(1), coordinates(2));
  const Tuple texel = sample_texture(descriptor_at(*value(lane, in[0])), coordinates(lane), level);
  std::copy_n(texel.begin(), 4, value(lane, inst.result));
}

}  // namespace dovetail::test::reference
